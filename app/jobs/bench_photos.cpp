#include "app/jobs/bench_photos.h"

#include "engine/bench/noise.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/imaging/photo_times.h"
#include "storage/project/project.h"

#include <algorithm>
#include <unordered_map>

namespace weedscope {
namespace {

// The reference has to score each, and is slow.
constexpr std::size_t timedPictures = 16;

} // namespace

BenchPhotos::BenchPhotos(const Model& model, LabelledPhotos labelled, const std::filesystem::path& source,
                         std::function<void(const Failure&)> failed, std::function<void()> pulse)
    : m_labelled(std::move(labelled))
    , m_failed(std::move(failed))
    , m_pulse(std::move(pulse))
{
    if (source.empty()) {
        m_pictures.emplace(model.graph, noisePictures(model.graph.input, 4), !model.floatNetwork);
        return;
    }
    const std::filesystem::path settled = settledPath(source);
    m_name = validUtf8((settled.has_filename() ? settled : settled.parent_path()).filename().native());
    try {
        matchToClasses(m_labelled, model.classes);
    } catch (const Error& error) {
        throw FileError(source, error.what());
    }
    std::vector<std::uint8_t> pixels = loadSome(model.graph.input);
    if (pixels.empty())
        throw FileError(source, m_labelled.failures.empty()
                                    ? "it has no photos"
                                    : "none of its photos can be used; " + m_labelled.failures[0].file.string() + ": " +
                                          m_labelled.failures[0].reason);
    std::ranges::for_each(m_labelled.failures, m_failed);
    m_pictures.emplace(model.graph, std::move(pixels), !model.floatNetwork);
}

std::vector<std::uint8_t> BenchPhotos::loadSome(Shape input)
{
    const std::vector<LabelledPhoto>& photos = m_labelled.photos;
    const std::size_t step = std::max<std::size_t>(1, photos.size() / timedPictures);
    std::vector<std::uint8_t> pixels;
    std::array<std::vector<double>, Transfer> stageMs;
    for (std::size_t i = 0; i < photos.size() && stageMs[Load].size() < timedPictures; m_pulse()) {
        try {
            PhotoTimes times;
            const Photo photo = loadPhoto(photos[i].file, {input.width, input.height}, times);
            pixels.insert(pixels.end(), photo.image.pixels.begin(), photo.image.pixels.end());
            stageMs[Load].push_back(times.loadMs);
            stageMs[Decode].push_back(times.decodeMs);
            stageMs[Resize].push_back(times.resizeMs);
            i += step;
        } catch (const FileError& error) {
            m_labelled.failures.push_back({photos[i++].file, error.reason()});
        }
    }
    for (std::size_t stage = 0; stage < stageMs.size() && !pixels.empty(); ++stage) {
        std::ranges::sort(stageMs[stage]);
        m_stageMs[stage] = quantileOf(stageMs[stage], 0.5);
    }
    return pixels;
}

void BenchPhotos::judge(const Classifier& classifier, Measurement& measurement) const
{
    std::unordered_map<std::string, int> truths;
    for (const LabelledPhoto& photo : m_labelled.photos)
        truths[photo.file] = photo.label;
    std::int64_t right = 0;
    classifier.classify(
        [this, next = m_labelled.photos.begin()]() mutable {
            return next == m_labelled.photos.end() ? std::nullopt : std::optional<FoundPhoto>(next++->file);
        },
        [&](const Outcomes& outcomes) {
            for (const Result& result : outcomes.results)
                right += truths.at(result.file) == result.answers[0].prediction.label ? 1 : 0;
            measurement.judged += std::ssize(outcomes.results);
            std::ranges::for_each(outcomes.failures, m_failed);
            m_pulse();
        },
        {});
    measurement.stageMs = m_stageMs;
    measurement.labels = m_name;
    if (measurement.judged > 0)
        measurement.accuracy = static_cast<double>(right) / static_cast<double>(measurement.judged);
}

} // namespace weedscope
