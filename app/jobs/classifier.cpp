#include "app/jobs/classifier.h"

#include "app/console/installation.h"
#include "app/console/thread_limit.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/engines/registry.h"
#include "engine/imaging/tiles.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <chrono>

namespace weedscope {

Classifier::Classifier(const RunChoice& choice)
    : m_file(openModel(choice.model))
    , m_engine(openEngine(choice.engine, m_file.model.graph))
    , m_run{choice, m_file.name(), m_file.hash, m_file.model.classes, m_file.model.scoreScale, m_engine->device().name}
{
}

Classifier Classifier::again(const Run& run, const std::string& engine)
{
    Classifier classifier({run.choice.model, engine, run.choice.tileSide});
    if (classifier.m_run.modelHash != run.modelHash)
        throw FileError(run.choice.model, "this model has changed since the run; classify the photos again");
    return classifier;
}

Answer Classifier::answerFor(Box box, const Image& picture) const
{
    Answer answer{box, scoresOf(*m_engine, model().graph, picture.pixels), {}};
    answer.prediction = predict(answer.scores, model().scoreScale);
    return answer;
}

Result Classifier::classifyTiles(const std::filesystem::path& file) const
{
    const int side = m_run.choice.tileSide;
    const Photo photo = decodePhoto(file, [&](Size full) {
        return sizeToDecode(full, {0, 0, std::min(side, full.width), std::min(side, full.height)}, inputSize());
    });
    const std::vector<Box> tiles = tilesOf(photo.facts.size, side);
    Result result{file, photo.facts, std::vector<Answer>(tiles.size())};
    // Isolated, so that a thread that waits for its tiles does not decode another photo meanwhile.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t i) {
            result.answers[i] = answerFor(tiles[i], cutOut(photo, tiles[i], inputSize()));
        });
    });
    return result;
}

std::variant<Result, Failure> Classifier::classifyOne(const FoundPhoto& found) const
{
    if (const auto* failure = std::get_if<Failure>(&found))
        return *failure;
    const auto& file = std::get<std::filesystem::path>(found);
    try {
        if (m_run.choice.tileSide > 0)
            return classifyTiles(file);
        Photo photo = loadPhoto(file, inputSize());
        return Result{file, std::move(photo.facts), {answerFor({}, photo.image)}};
    } catch (const FileError& error) {
        return Failure{file, error.reason()};
    }
}

std::vector<HeatMap> Classifier::heatMaps(const SurveyPhoto& photo,
                                          const std::vector<std::pair<Box, std::string>>& speciesInBoxes) const
{
    const Photo decoded =
        decodePhoto(photo.file, [&](Size full) { return sizeToDecode(full, speciesInBoxes[0].first, inputSize()); });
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
    using Outcome = std::variant<Result, Failure>;
    // Enough that the other threads stay busy behind a slow photo or a write to the project.
    constexpr std::size_t inFlightPerThread = 32;
    constexpr std::size_t largestDelivery = 1024;
    constexpr auto deliveryInterval = std::chrono::milliseconds(100);

    Outcomes gathered;
    Clock::time_point lastDelivery = Clock::now();
    const auto next = [&](tbb::flow_control& flow) {
        std::optional<FoundPhoto> found = stop.stop_requested() ? std::nullopt : source();
        if (!found)
            flow.stop();
        return std::move(found).value_or(FoundPhoto());
    };
    const auto gather = [&](Outcome outcome) {
        if (auto* result = std::get_if<Result>(&outcome))
            gathered.results.push_back(std::move(*result));
        else
            gathered.failures.push_back(std::get<Failure>(std::move(outcome)));
        if (gathered.size() >= largestDelivery || Clock::now() - lastDelivery >= deliveryInterval) {
            sink(gathered);
            gathered = {};
            lastDelivery = Clock::now();
        }
    };
    tbb::parallel_pipeline(
        inFlightPerThread * ThreadLimit::current(),
        tbb::make_filter<void, FoundPhoto>(tbb::filter_mode::serial_in_order, next) &
            tbb::make_filter<FoundPhoto, Outcome>(tbb::filter_mode::parallel,
                                                  [this](const FoundPhoto& found) { return classifyOne(found); }) &
            tbb::make_filter<Outcome, void>(tbb::filter_mode::serial_in_order, gather));
    if (gathered.size() > 0)
        sink(gathered);
}

} // namespace weedscope
