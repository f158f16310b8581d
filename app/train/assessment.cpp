#include "app/train/assessment.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/engines/registry.h"
#include "engine/metrics/reliability.h"
#include "engine/model/loading.h"
#include "engine/training/calibrating.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace weedscope {
namespace {

struct Scored {
    std::size_t classes = 0;
    std::vector<std::int32_t> scores;
    std::vector<int> labels;

    [[nodiscard]] std::span<const std::int32_t> of(std::size_t photo) const
    {
        return std::span(scores).subspan(photo * classes, classes);
    }
    [[nodiscard]] double shareOf(std::size_t count) const
    {
        return static_cast<double>(count) / static_cast<double>(labels.size());
    }
};

// The photos are read again, since each model has its own size.
Scored score(const ModelFile& file, const std::vector<ReviewedPhoto>& examples, TrainOptions options)
{
    const Graph& graph = file.model.graph;
    options.printsProgress = false;
    const training::PhotoSet photos = loadExamples(examples, {graph.input.width, graph.input.height}, options).photos;
    if (photos.labels.empty())
        throw Error("the validation photos can no longer be read; bring them back, and repeat the command to finish");
    const std::unique_ptr<Engine> engine = openEngine(defaultEngine, file);
    Scored scored{file.model.classes.size(),
                  std::vector<std::int32_t>(photos.labels.size() * file.model.classes.size()), photos.labels};
    tbb::parallel_for(std::size_t{0}, photos.labels.size(), [&](std::size_t photo) {
        engine->classify(std::span(photos.pixels).subspan(photo * graph.input.size(), graph.input.size()),
                         std::span(scored.scores).subspan(photo * scored.classes, scored.classes));
    });
    return scored;
}

std::string compareWith(const ModelFile& old, Model& model, const std::vector<ReviewedPhoto>& examples,
                        const TrainOptions& options)
{
    const Scored scored = score(old, examples, options);
    std::size_t right = 0;
    for (std::size_t photo = 0; photo < scored.labels.size(); ++photo)
        right += nameKey(old.model.classes[predict(scored.of(photo), {}).label]) ==
                         nameKey(model.classes[scored.labels[photo]])
                     ? 1
                     : 0;
    const auto known = std::ranges::count_if(model.classes, [&](const std::string& name) {
        return std::ranges::find(old.model.classes, nameKey(name), nameKey) != old.model.classes.end();
    });
    model.provenance["compared_with"] = old.name();
    model.provenance["compared_accuracy"] = fmt::format("{:.4f}", scored.shareOf(right));
    model.provenance["compared_classes"] = std::to_string(known);
    return fmt::format("; {}, which knows {} of the {} classes, names {}", old.name(), known, model.classes.size(),
                       console::percent(scored.shareOf(right)));
}

} // namespace

std::string assess(Model& model, std::string file, const ModelFile* old, const TrainingData& data,
                   const training::Split& split, const TrainOptions& options)
{
    std::vector<ReviewedPhoto> examples;
    examples.reserve(split.validation.size());
    for (const std::size_t index : split.validation)
        examples.push_back(data.examples[index]);
    const Scored scored = score(modelFromBytes(options.out, std::move(file)), examples, options);
    model.calibration = training::calibrated(model.calibration, scored.scores, scored.labels);

    Reliability reliability;
    std::size_t right = 0;
    for (std::size_t photo = 0; photo < scored.labels.size(); ++photo) {
        const Prediction prediction = predict(scored.of(photo), model.calibration);
        reliability.add(prediction.confidence, prediction.label == scored.labels[photo]);
        right += prediction.label == scored.labels[photo] ? 1 : 0;
    }
    const std::string validation =
        fmt::format("{} of {} photos set aside", console::percent(scored.shareOf(right)), scored.labels.size());
    model.provenance["validation"] = validation;
    model.provenance["validation_accuracy"] = fmt::format("{:.4f}", scored.shareOf(right));
    model.provenance["validation_photos"] = std::to_string(scored.labels.size());
    model.provenance["calibration_error"] = fmt::format("{:.4f}", reliability.calibrationError());
    return "it names " + validation + (old == nullptr ? "" : compareWith(*old, model, examples, options));
}

} // namespace weedscope
