#include "app/train/train.h"

#include "app/console/installation.h"
#include "app/console/thread_limit.h"
#include "app/train/assessment.h"
#include "app/train/train_output.h"
#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/text.h"
#include "engine/model/library.h"
#include "engine/training/batches.h"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

namespace weedscope {
namespace {

namespace fs = std::filesystem;
using namespace console;
using namespace training;

// Before hours of training rather than after.
void checkDestinations(const TrainOptions& options, const fs::path& checkpoint)
{
    for (const fs::path& file : {fs::path(options.out), checkpoint}) {
        if (fs::is_directory(file))
            throw FileError(file, "this is a folder; name a file");
        if (::access(fs::absolute(file).parent_path().c_str(), W_OK) != 0)
            throw FileError(file, "cannot be written: " + std::generic_category().message(errno));
        for (const std::string& input : {options.data, options.from, options.teacher, options.architecture})
            if (std::error_code absent; fs::equivalent(file, input, absent))
                throw FileError(file, "this is read by the training, and would be written over");
    }
    if (fs::weakly_canonical(fs::absolute(checkpoint)) == fs::weakly_canonical(fs::absolute(options.out)))
        throw FileError(checkpoint, "the checkpoint and the model must be different files");
}

std::string descriptionNamed(const std::string& nameOrFile)
{
    const fs::path library = resourceFolder() / "architectures";
    std::set<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(library, absent))
        names.insert(entry.path().stem());
    if (!names.contains(nameOrFile) && !isThere(nameOrFile))
        throw FileError(nameOrFile, fmt::format("there is no such file, and the bundled architectures are: {}",
                                                fmt::join(names, ", ")));
    return readDescription(names.contains(nameOrFile) ? library / (nameOrFile + ".json") : fs::path(nameOrFile),
                           library);
}

/// The models and the architecture that the options name.
struct Start {
    std::optional<ModelFile> from;
    fs::path pretrained;
    std::optional<ModelFile> teacher;
    std::optional<ModelFile> compared;
    std::string source;
    std::string description;

    explicit Start(const TrainOptions& options)
        : source(options.architecture.empty() ? defaultModel : options.architecture)
    {
        if (nameKey(fs::path(options.from).extension().string()) == nameKey(".safetensors"))
            pretrained = options.from;
        else if (!options.from.empty())
            source = from.emplace(openModel(options.from)).path;
        if (from && !(options.architecture.empty() && options.preprocessing.empty()))
            throw Error("a model that is fine-tuned keeps its own architecture; leave out --arch and --preprocess");
        description =
            amended(from ? descriptionOf(*from) : descriptionNamed(source), options.side, options.preprocessing);
        if (!options.teacher.empty())
            descriptionOf(teacher.emplace(openModel(options.teacher)));
        if (options.compare != "none")
            compared = options.compare.empty() && from
                           ? *from
                           : openModel(options.compare.empty() ? defaultModel : options.compare);

        const Architecture trial = architecture(2);
        if (!pretrained.empty() &&
            std::ranges::all_of(trial.layers, [](const LayerPlan& layer) { return layer.pretrained.empty(); }))
            throw FileError(
                pretrained,
                fmt::format(
                    "the architecture {} takes no pretrained weights; add --arch deepweeds-accurate for a ResNet-18's",
                    source));
        if (teacher && teacher->model.graph.input != trial.layers[0].input)
            throw FileError(teacher->path,
                            fmt::format("a teacher must take pictures of the same size, {} pixels", trial.side));
    }

    [[nodiscard]] Architecture architecture(std::size_t classes) const
    {
        try {
            return parseArchitecture(description, static_cast<int>(classes));
        } catch (const Error& error) {
            throw FileError(source, error.what());
        }
    }
};

TrainingPlan planOf(const TrainOptions& options, const Start& start, const std::vector<std::string>& classes,
                    Processor processor)
{
    if (start.teacher)
        for (const std::string& name : classes)
            if (std::ranges::count(start.teacher->model.classes, nameKey(name), nameKey) == 0)
                throw FileError(start.teacher->path,
                                fmt::format("the teacher does not know the class '{}'; fine-tune it first", name));
    const Architecture architecture = start.architecture(classes.size());
    const int usualEpochs = start.from ? architecture.tuningEpochs : architecture.epochs;
    return {architecture,
            classes,
            options.epochs > 0 ? options.epochs : usualEpochs,
            ThreadLimit::current(),
            options.seed,
            processor,
            options.memoryGibibytes * 1024 * mebibyte,
            start.from ? &*start.from : nullptr,
            start.pretrained,
            start.teacher ? &*start.teacher : nullptr};
}

void runEpochs(Trainer& trainer, int epochs, const TrainOptions& options, const fs::path& checkpoint)
{
    using Clock = std::chrono::steady_clock;
    if (fs::exists(checkpoint)) {
        trainer.resume(checkpoint);
        message(fmt::format("resuming after epoch {} from {}", trainer.history().size(), checkpoint.string()));
    }
    int done = 0;
    for (const EpochResult& result : trainer.history()) {
        printEpoch(result, epochs, options.format);
        done = result.epoch;
    }
    StageProgress progress(options, "training", trainer.workBefore(epochs), trainer.workBefore(done));
    for (Clock::time_point nextSave; done < epochs; ++done) {
        const EpochResult result = trainer.runEpoch([&](std::int64_t work) { progress.advance(work); });
        // Where epochs are short, saving after each would take longer than they do.
        if (const Clock::time_point now = Clock::now(); now >= nextSave) {
            trainer.saveCheckpoint(checkpoint);
            nextSave = Clock::now() + 30 * (Clock::now() - now);
        }
        printEpoch(result, epochs, options.format);
    }
}

// Models are passed around, so they keep the names of files and not their paths.
std::map<std::string, std::string> provenanceOf(const TrainOptions& options, const TrainingPlan& plan,
                                                std::size_t photos)
{
    const auto named = [](const char* option, const std::string& value) {
        const fs::path path = (fs::current_path() / value).lexically_normal();
        return value.empty() ? ""
                             : fmt::format("{} {} ", option,
                                           (path.has_filename() ? path : path.parent_path()).filename().string());
    };
    const Architecture& architecture = plan.architecture;
    std::map<std::string, std::string> provenance = {
        {"data", fmt::format("{}, {} photos", fs::canonical(options.data).filename().string(), photos)},
        {"architecture", fmt::format("{}, {} parameters", architecture.title, architecture.parameters())},
        {"options",
         fmt::format("{}{}{}{}{}--size {} --epochs {} --validation {} --split {} --seed {} --device {} --threads {}",
                     named("--arch", options.architecture), named("--from", options.from),
                     named("--teacher", options.teacher), named("--strangers", options.strangers),
                     named("--preprocess", options.preprocessing), architecture.side, plan.epochs,
                     options.validationShare, options.split, options.seed,
                     plan.processor == Processor::Cuda ? "cuda" : "cpu", plan.threads)}};
    // The data of the model that it starts from keeps its credit.
    std::string credit = options.credit;
    if (plan.from != nullptr && plan.from->model.provenance.contains("credit"))
        credit += fmt::format("{}fine-tuned from {}: {}", credit.empty() ? "" : "; ", plan.from->name(),
                              plan.from->model.provenance.at("credit"));
    if (!credit.empty())
        provenance["credit"] = credit;
    return provenance;
}

} // namespace

int train(const TrainOptions& options)
{
    const fs::path checkpoint = options.checkpoint.empty() ? options.out + ".checkpoint" : options.checkpoint;
    checkDestinations(options, checkpoint);
    const Processor processor = availableProcessor(options.device == "cpu"    ? Processor::Cpu
                                                   : options.device == "cuda" ? Processor::Cuda
                                                                              : Processor::Auto);
    const Start start(options);

    const Architecture shape = start.architecture(2);
    if (!options.strangers.empty() && shape.recipe.strangerShare == 0)
        throw FileError(start.source, "this architecture's recipe has no strangers; leave out --strangers");
    const TrainingData data = loadTrainingData(options, storedSide(shape));
    const TrainingData strangers = loadStrangers(options, storedSide(shape));
    const Split split = splitOf(data, options);
    const TrainingPlan plan = planOf(options, start, data.classes, processor);
    message(fmt::format("{} at {} pixels: {} parameters, {} epochs on the {}", shape.title, shape.side,
                        plan.architecture.parameters(), plan.epochs,
                        processor == Processor::Cuda ? "GPU" : "processor"));
    Trainer trainer(data.photos, split, strangers.photos, plan);
    runEpochs(trainer, plan.epochs, options, checkpoint);

    const StageProgress exporting(options, "exporting", 1);
    Model model = trainer.finish();
    model.provenance = provenanceOf(options, plan, data.examples.size());
    const std::string verdict =
        assess(model, trainer.fileOf(model), start.compared ? &*start.compared : nullptr, data, split, options);
    replaceFile(options.out, trainer.fileOf(model));
    fs::remove(checkpoint);
    message(fmt::format("wrote {}; {}", options.out, verdict));
    return exitCodeFor(data.examples.size(), data.failures + strangers.failures);
}

} // namespace weedscope
