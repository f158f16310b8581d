#include "app/train/train.h"

#include "app/console/console.h"
#include "app/console/thread_limit.h"
#include "app/train/training_data.h"
#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/cpu/cpu_engine.h"
#include "engine/model/model.h"
#include "engine/model/prediction.h"
#include "engine/training/trainer.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace weedscope {
namespace {

namespace fs = std::filesystem;
using namespace console;

// Before hours of training rather than after.
void requireWritable(const fs::path& file)
{
    if (fs::is_directory(file))
        throw FileError(file, "this is a folder; name a file");
    if (::access(fs::absolute(file).parent_path().c_str(), W_OK) != 0)
        throw FileError(file, "cannot be written: " + std::generic_category().message(errno));
}

void printEpoch(const training::EpochResult& result, Format format, bool first)
{
    const Json row = {{"epoch", result.epoch},
                      {"loss", result.loss},
                      {"training_accuracy", result.trainingAccuracy},
                      {"validation_accuracy", result.validationAccuracy}};
    if (format == Format::Json) {
        print(jsonText(row) + '\n');
    } else if (format == Format::Csv) {
        const std::string text = csvText(Json::array({row}));
        print(first ? text : text.substr(text.find('\n') + 1));
    } else {
        const std::vector<int> widths = {-5, -7, -8, -10};
        print((first ? tableLine({"Epoch", "Loss", "Training", "Validation"}, widths) : "") +
              tableLine({std::to_string(result.epoch), fmt::format("{:.4f}", result.loss),
                         percent(result.trainingAccuracy), percent(result.validationAccuracy)},
                        widths));
    }
}

void runEpochs(training::Trainer& trainer, const TrainOptions& options, const fs::path& checkpoint)
{
    if (fs::exists(checkpoint)) {
        trainer.resume(checkpoint);
        message(fmt::format("resuming after epoch {} from {}", trainer.epochsDone(), checkpoint.string()));
    }
    ProgressBar progress("Training", trainer.workBefore(options.epochs), trainer.workBefore(trainer.epochsDone()));
    for (bool first = true; trainer.epochsDone() < options.epochs; first = false) {
        const training::EpochResult result = trainer.runEpoch([&](std::int64_t work) { progress.advance(work); });
        trainer.saveCheckpoint(checkpoint);
        printEpoch(result, options.format, first);
    }
}

double accuracyOf(const Model& model, const training::PhotoSet& photos, const std::vector<std::size_t>& indices)
{
    const std::unique_ptr<Engine> engine = makeCpuEngine(model.graph);
    const auto correct = std::ranges::count_if(indices, [&](std::size_t index) {
        return predict(scoresOf(*engine, model.graph, photos.photo(index)), model.calibration).label ==
               photos.labels[index];
    });
    return static_cast<double>(correct) / static_cast<double>(indices.size());
}

} // namespace

int train(const TrainOptions& options)
{
    const fs::path checkpoint = options.checkpoint.empty() ? options.out + ".checkpoint" : options.checkpoint;
    requireWritable(options.out);
    requireWritable(checkpoint);
    if (fs::weakly_canonical(fs::absolute(checkpoint)) == fs::weakly_canonical(fs::absolute(options.out)))
        throw FileError(checkpoint, "the checkpoint and the model must be different files");
    if (std::error_code absent; fs::equivalent(options.out, options.data, absent))
        throw FileError(options.out, "the model would be written over its own labels");

    const training::Architecture architecture;
    const TrainingData data = loadTrainingData(options.data, options.images, architecture.side);
    const training::Split split =
        training::splitForValidation(data.photos.labels, options.validationShare, options.seed);
    message(fmt::format("{} classes; training on {} photos, with {} set aside for validation", data.classes.size(),
                        split.training.size(), split.validation.size()));
    training::Trainer trainer(
        data.photos, split,
        {architecture, static_cast<int>(data.classes.size()), options.epochs, ThreadLimit::current(), options.seed});
    runEpochs(trainer, options, checkpoint);

    Model model = trainer.exportModel();
    model.classes = data.classes;
    const std::string validation =
        fmt::format("{} of {} photos set aside", percent(accuracyOf(model, data.photos, split.validation)),
                    split.validation.size());
    // Models are passed around, so they keep the data's name and not its path.
    model.provenance = {{"data", fmt::format("{}, {} photos", fs::canonical(options.data).filename().string(),
                                             data.photos.labels.size())},
                        {"options", fmt::format("--epochs {} --validation {} --seed {} --threads {}", options.epochs,
                                                options.validationShare, options.seed, ThreadLimit::current())},
                        {"validation", validation}};
    if (!options.credit.empty())
        model.provenance["credit"] = options.credit;
    replaceFile(options.out, toOnnx(model));
    fs::remove(checkpoint);
    message(fmt::format("wrote {}; the integer model names {}", options.out, validation));
    return exitCodeFor(data.photos.labels.size(), data.failures);
}

} // namespace weedscope
