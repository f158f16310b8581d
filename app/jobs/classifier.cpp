#include "app/jobs/classifier.h"

#include "app/console/installation.h"
#include "app/console/thread_limit.h"
#include "engine/core/progress.h"
#include "engine/core/side_by_side.h"
#include "engine/core/text.h"
#include "engine/engines/registry.h"
#include "engine/imaging/tiles.h"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>

#include <chrono>

namespace weedscope {

Classifier::Classifier(const RunChoice& choice)
    : m_file(openModel(choice.model, choice.normalisation))
    , m_engine(openEngine(choice.engine, m_file, choice.options))
    , m_run{choice, m_file.name(), m_file.hash, m_file.model.classes, m_file.model.calibration, m_engine->device().name}
    , m_batch(m_engine->device().usefulBatch)
    , m_looking(Looking::of(choice))
{
}

Classifier Classifier::again(const Run& run, const std::string& engine, const EngineOptions& options)
{
    RunChoice choice = run.choice;
    choice.engine = engine;
    choice.options = options;
    Classifier classifier(choice);
    if (classifier.m_run.modelHash != run.modelHash)
        throw FileError(run.choice.model, "this model has changed since the run; classify the photos again");
    return classifier;
}

Result Classifier::classifyParts(const std::filesystem::path& file) const
{
    const Photo photo = decodePhoto(file, [&](Size full) { return m_looking.sizeToDecode(full, model()); });
    Look look = lookAt(photo.image, photo.facts.size, m_looking, *m_engine, model());
    *m_crowded += look.leftOut > 0 ? 1 : 0;
    return {file, photo.facts, std::move(look.answers)};
}

std::vector<std::string> Classifier::takeCautions() const
{
    const std::int64_t crowded = m_crowded->exchange(0);
    if (crowded == 0)
        return {};
    return {fmt::format("photos with more than the finder's limit of {} boxes: {}; their smallest were left out",
                        m_looking.finder->mostBoxes, crowded)};
}

std::vector<FoundPhoto> Classifier::nextGroup(const PhotoSource& source) const
{
    // Decoding more than this would hold back the results, and a stop, for longer than a full batch saves.
    constexpr std::int64_t groupBytes = 8 * mebibyte;
    const std::size_t wanted = m_looking.isWhole() ? m_batch : 1;
    std::vector<FoundPhoto> group;
    for (std::int64_t bytes = 0; group.size() < wanted && bytes < groupBytes;) {
        std::optional<FoundPhoto> found = source();
        if (!found)
            break;
        if (const auto* file = std::get_if<std::filesystem::path>(&*found); file != nullptr && wanted > 1)
            bytes += stampOf(*file).bytes;
        group.push_back(std::move(*found));
    }
    return group;
}

std::vector<Classifier::Outcome> Classifier::classifyGroup(const std::vector<FoundPhoto>& group) const
{
    std::vector<Outcome> outcomes(group.size());
    std::vector<Image> pictures(group.size());
    sideBySide(group.size(), [&](std::size_t i) {
        const auto* file = std::get_if<std::filesystem::path>(&group[i]);
        try {
            if (file == nullptr) {
                outcomes[i] = std::get<Failure>(group[i]);
            } else if (!m_looking.isWhole()) {
                outcomes[i] = classifyParts(*file);
            } else {
                Photo photo = loadPhoto(*file, inputSize());
                outcomes[i] = Result{*file, std::move(photo.facts), {Answer()}};
                pictures[i] = std::move(photo.image);
            }
        } catch (const FileError& error) {
            outcomes[i] = Failure{*file, error.reason()};
        }
    });
    std::vector<Answer*> answers;
    std::vector<std::uint8_t> pixels;
    pixels.reserve(group.size() * model().graph.input.size());
    for (std::size_t i = 0; i < group.size(); ++i) {
        if (pictures[i].pixels.empty())
            continue;
        answers.push_back(std::get<Result>(outcomes[i]).answers.data());
        pixels.insert(pixels.end(), pictures[i].pixels.begin(), pictures[i].pixels.end());
    }
    if (!answers.empty())
        for (auto place = answers.begin(); Answer & answer : answersTo(pixels, *m_engine, model()))
            **place++ = std::move(answer);
    return outcomes;
}

std::vector<HeatMap> Classifier::heatMaps(const SurveyPhoto& photo,
                                          const std::vector<std::pair<Box, std::string>>& speciesInBoxes) const
{
    std::vector<Box> boxes(speciesInBoxes.size());
    std::ranges::transform(speciesInBoxes, boxes.begin(), [](const auto& each) { return each.first; });
    const Photo decoded = decodePhoto(
        photo.file, [&](Size full) { return sizeToDecode(full, boxes, [&](Box /*box*/) { return inputSize(); }); });
    checkUnchanged(photo.file, photo.facts.hash, decoded.facts.hash);
    std::vector<HeatMap> maps;
    for (const auto& [box, species] : speciesInBoxes) {
        const auto label = std::ranges::find(model().classes, nameKey(species), nameKey);
        if (label == model().classes.end())
            throw Error("the model has no class '" + species + "'");
        maps.push_back(heatMapOf(*m_engine, model(), cutOut(decoded, box, inputSize()),
                                 static_cast<int>(label - model().classes.begin())));
    }
    return maps;
}

void Classifier::classify(const PhotoSource& source, const OutcomeSink& sink, const std::stop_token& stop) const
{
    using Clock = std::chrono::steady_clock;
    using Group = std::vector<FoundPhoto>;

    // Enough that the other threads stay busy behind a slow photo or a write to the project.
    constexpr std::size_t inFlightPerThread = 32;
    constexpr std::size_t largestDelivery = 1024;
    constexpr auto deliveryInterval = std::chrono::milliseconds(100);

    Outcomes gathered;
    Clock::time_point lastDelivery = Clock::now();
    const auto next = [&](tbb::flow_control& flow) {
        Group group = stop.stop_requested() ? Group() : nextGroup(source);
        if (group.empty())
            flow.stop();
        return group;
    };
    const auto gather = [&](std::vector<Outcome> outcomes) {
        for (Outcome& outcome : outcomes) {
            if (auto* result = std::get_if<Result>(&outcome))
                gathered.results.push_back(std::move(*result));
            else
                gathered.failures.push_back(std::get<Failure>(std::move(outcome)));
        }
        if (gathered.size() >= largestDelivery || Clock::now() - lastDelivery >= deliveryInterval) {
            sink(gathered);
            gathered = {};
            lastDelivery = Clock::now();
        }
    };
    try {
        tbb::parallel_pipeline(
            std::max<std::size_t>(2, inFlightPerThread / m_batch) * ThreadLimit::current(),
            tbb::make_filter<void, Group>(tbb::filter_mode::serial_in_order, next) &
                tbb::make_filter<Group, std::vector<Outcome>>(
                    tbb::filter_mode::parallel, [this](const Group& group) { return classifyGroup(group); }) &
                tbb::make_filter<std::vector<Outcome>, void>(tbb::filter_mode::serial_in_order, gather));
    } catch (const Cancelled&) {
        // A server is not waited for after a stop. Its photos are left for the run's continuation.
        if (!stop.stop_requested())
            throw;
    }
    if (gathered.size() > 0)
        sink(gathered);
}

} // namespace weedscope
