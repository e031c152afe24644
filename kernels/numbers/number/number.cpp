#include "core/names.hpp"
#include "kernels/numbers/counted.hpp"
#include "kernels/numbers/long_numbers.cl.hpp"
#include "kernels/numbers/moments.hpp"
#include "kernels/numbers/number/from_moments.cl.hpp"
#include "kernels/numbers/number/percentile.hpp"
#include "kernels/numbers/records.cl.hpp"
#include "kernels/sdk/parameters.hpp"

namespace pixelbench::kernels {

namespace scalar {
#include "kernels/numbers/number/from_moments.cl"
}  // namespace scalar

namespace {

constexpr std::array<std::string_view, 8> measures{"mean", "min",   "max",    "deviation",
                                                   "sum",  "count", "median", "percentile"};

Stage from_moments(int measure, float deviations, Scaling scaling) {
    const auto record = [=](Recorder& recorder) {
        const View moments = recorder.inputs[0];
        const View number = recorder.output;
        if (recorder.on_gpu()) {
            launch_on(recorder,
                      {{numbers_records_source, numbers_long_numbers_source, numbers_number_from_moments_source}},
                      "give_number", 1, {},
                      {moments.buffer, number.buffer, measure, deviations, scaling.gain, scaling.offset});
            return;
        }
        recorder.call([=] {
            *number.row<float>(0) =
                scaling.gain * scalar::measure_moments(moments.row<std::uint32_t>(0), measure, deviations) +
                scaling.offset;
        });
    };
    return {.shape = Shape::whole, .output = number_format(), .arithmetic = 0, .record = record};
}

std::vector<Stage> lower_number(const Arguments& arguments, const std::vector<Format>& inputs) {
    const std::string& of = arguments.text("of");
    const Scaling scaling{static_cast<float>(arguments.number("gain")),
                          static_cast<float>(arguments.level("offset", inputs[0].type))};
    Stages stages(inputs);
    const std::vector<Stages::Handle> counted = counted_inputs(stages, inputs);
    if (of == "median" || of == "percentile") {
        add_percentile(stages, counted, inputs[0], of == "median" ? 50 : arguments.number("percent"), scaling);
    } else {
        stages.add(from_moments(parse_name<int>(of, measures, "measure"),
                                static_cast<float>(arguments.number("deviations")), scaling),
                   {stages.add(moments_stage(inputs[0]), counted)});
    }
    return stages.finish();
}

}  // namespace

Operation number_operation() {
    return {.name = "number",
            .family = "Numbers",
            .help =
                "A measure of all finite colour samples where neither alpha nor the mask is 0, times gain plus offset, "
                "as one float that can drive a parameter.",
            .ports = counted_ports(),
            .optional_ports = 1,
            .result = {"number", ValueKind::number},
            .parameters = {choice_parameter("of",
                                            "The deviation is the standard one, divided by the count. Without samples, "
                                            "sum and count are 0 and the others NaN.",
                                            {measures.begin(), measures.end()}),
                           {.name = "percent",
                            .help = "A percentile is the least sample that at least this share do not exceed, as "
                                    "NumPy's inverted_cdf; the median is that of 50.",
                            .default_value = 99.0,
                            .minimum = 0,
                            .maximum = 100},
                           {.name = "deviations",
                            .help = "So many standard deviations are added to a mean.",
                            .default_value = 0.0,
                            .slider = {{-5, 5}}},
                           {.name = "gain", .help = "A factor.", .default_value = 1.0, .slider = {{0, 4}}},
                           level_parameter("offset", "Added last.", "0%")},
            .float_tolerance = 1e-6,
            .lower = lower_number};
}

}  // namespace pixelbench::kernels
