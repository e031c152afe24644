// One thread holds up its stream until the host has raised `opened` to `ticket`. It gives up after about two
// milliseconds, since under a profiler a launch blocks the host until the kernel has ended.
KERNEL(THREADS) gate(const volatile int* opened, int ticket) {
    const long long start = clock64();
    while (*opened - ticket < 0 && clock64() - start < 4000000) {
    }
}
