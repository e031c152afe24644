// One thread moves the channels of one pixel between an f32 image and its planes. Distances are in floats.
KERNEL(THREADS) move_planes(GLOBAL float* image, int64 pitch, GLOBAL float* planes, int64 row_stride,
                            int64 plane_stride, int width, int channels, int splitting) {
    const int across = (width + THREADS - 1) / THREADS;
    const int x = GROUP_X % across * THREADS + THREAD, y = GROUP_X / across;
    if (x >= width) return;
    for (int channel = 0; channel < channels; ++channel) {
        GLOBAL float* sample = image + y * pitch + x * channels + channel;
        GLOBAL float* cell = planes + channel * plane_stride + y * row_stride + x;
        if (splitting) {
            *cell = *sample;
        } else {
            *sample = *cell;
        }
    }
}
