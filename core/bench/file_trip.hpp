#pragma once

#include "core/execute/codec_choice.hpp"
#include "core/execute/job.hpp"
#include "core/result/result.hpp"

namespace pixelbench {

/// What surrounds a job from a JPEG file's bytes to those of JPEG files, done as a batch does it.
class FileTrip {
public:
    /// The pipeline has one input. It, `file` and `codecs` must outlive the trip. Throws Error.
    FileTrip(Engine& engine, const Pipeline& pipeline, std::string_view file, const Configuration& configuration,
             CodecChoice& codecs);

    [[nodiscard]] Plan plan() const;
    /// Every run reads the file into these.
    [[nodiscard]] const Images& sources() const { return sources_; }
    /// From the steps of the job to those of the trip, in which the CPU's codecs are steps too.
    void complete(std::vector<StepResult>& steps, const Job& job) const;
    /// Its spans count the steps of the trip.
    Timing run(Job& job, const Progress& progress) const;

private:
    ImageFile read(const ImageAllocator& allocate) const;

    Engine& engine_;
    const Pipeline& pipeline_;
    std::string_view file_;
    Configuration configuration_;
    const Ends& ends_;
    std::string input_;
    std::map<std::string, SaveOptions> outputs_;
    Images sources_;
};

}  // namespace pixelbench
