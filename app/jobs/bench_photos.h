#pragma once

#include "app/jobs/classifier.h"
#include "engine/bench/trial.h"
#include "storage/labels/labelled_photos.h"

namespace weedscope {

/// What a bench shows one model: the labelled photos if there are any, and otherwise noise.
class BenchPhotos {
public:
    /// `source` is where the labels are from. Throws Error if none of its photos can be used.
    BenchPhotos(const Model& model, LabelledPhotos labelled, const std::filesystem::path& source,
                std::function<void(const Failure&)> failed, std::function<void()> pulse);

    /// A few, spread over the set, for the timed batches.
    [[nodiscard]] const TrialPictures& pictures() const { return *m_pictures; }

    /// Fills in the engine's accuracy on them all, and the times of the stages before it.
    void judge(const Classifier& classifier, Measurement& measurement) const;

private:
    std::vector<std::uint8_t> loadSome(Shape input);

    LabelledPhotos m_labelled;
    std::string m_name;
    std::function<void(const Failure&)> m_failed;
    std::function<void()> m_pulse;
    StageTimes m_stageMs;
    std::optional<TrialPictures> m_pictures;
};

} // namespace weedscope
