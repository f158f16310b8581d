#include "app/train/training_data.h"

#include "app/train/train_output.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/times.h"
#include "engine/imaging/photo_finder.h"
#include "engine/imaging/tiles.h"
#include "storage/labels/labelled_photos.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace weedscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t pixelLimit = 12'288 * mebibyte;
constexpr std::size_t classLimit = 4096;

void requireRoom(const fs::path& source, std::size_t photos, int side)
{
    if (const std::size_t limit = pixelLimit / (3UL * side * side); photos > limit)
        throw FileError(source, fmt::format("it has {} photos; at {} pixels the limit is {}", photos, side, limit));
}

// The examples are of one file, which is decoded once.
void decodeFile(std::span<ReviewedPhoto> examples, Size size, std::uint8_t* pixels)
{
    const fs::path& file = examples[0].file;
    const Photo photo = decodePhoto(file, [&](Size full) {
        Size wanted;
        for (const ReviewedPhoto& example : examples) {
            const Size needed = sizeToDecode(full, example.box.within(full), size);
            wanted = {std::max(wanted.width, needed.width), std::max(wanted.height, needed.height)};
        }
        return wanted;
    });
    for (ReviewedPhoto& example : examples) {
        if (!example.hash.empty())
            checkUnchanged(file, example.hash, photo.facts.hash);
        example.hash = photo.facts.hash;
        if (const std::string& time = photo.facts.capture.time; !example.taken)
            example.taken = time.empty() ? training::timeInName(file.filename()) : secondsOf(time);
        pixels = std::ranges::copy(cutOut(photo, example.box.within(photo.facts.size), size).pixels, pixels).out;
    }
}

// Removes the examples whose label is -1, and gives the set the labels of the rest.
void dropUnlabelled(TrainingData& data)
{
    const std::size_t bytes = data.examples.empty() ? 0 : data.photos.pixels.size() / data.examples.size();
    std::vector<int>& labels = data.photos.labels;
    labels.clear();
    for (std::size_t i = 0; i < data.examples.size(); ++i) {
        if (data.examples[i].label < 0)
            continue;
        if (labels.size() != i)
            std::copy_n(&data.photos.pixels[i * bytes], bytes, &data.photos.pixels[labels.size() * bytes]);
        labels.push_back(data.examples[i].label);
    }
    data.photos.pixels.resize(labels.size() * bytes);
    std::erase_if(data.examples, [](const ReviewedPhoto& example) { return example.label < 0; });
}

void leaveOutLoneClasses(TrainingData& data, const fs::path& source)
{
    std::vector<std::string> classes;
    std::vector<int> newLabels;
    for (const std::string& name : data.classes) {
        const bool stays = std::ranges::count(data.photos.labels, std::ssize(newLabels)) >= 2;
        newLabels.push_back(stays ? static_cast<int>(classes.size()) : -1);
        if (stays) {
            classes.push_back(name);
        } else {
            console::report(
                {source,
                 fmt::format(
                     "the class '{}' is left out: it needs two readable photos, one to learn from and one to check",
                     name)});
            ++data.failures;
        }
    }
    data.classes = std::move(classes);
    for (ReviewedPhoto& example : data.examples)
        example.label = newLabels[example.label];
    dropUnlabelled(data);
}

} // namespace

TrainingData loadExamples(std::vector<ReviewedPhoto> examples, Size size, const TrainOptions& options)
{
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i <= examples.size(); ++i)
        if (i == 0 || i == examples.size() || examples[i].file != examples[i - 1].file)
            starts.push_back(i);
    const std::size_t bytes = 3UL * size.width * size.height;
    TrainingData data{{}, {}, {size.width, std::vector<std::uint8_t>(examples.size() * bytes), {}}};
    std::vector<std::string> reasons(starts.size() - 1);
    StageProgress progress(options, "reading", std::max<std::size_t>(1, reasons.size()));
    tbb::parallel_for(std::size_t{0}, reasons.size(), [&](std::size_t file) {
        try {
            decodeFile(std::span(examples).subspan(starts[file], starts[file + 1] - starts[file]), size,
                       &data.photos.pixels[starts[file] * bytes]);
        } catch (const FileError& error) {
            reasons[file] = error.reason();
        }
        progress.advance();
    });
    for (std::size_t file = 0; file < reasons.size(); ++file) {
        if (reasons[file].empty())
            continue;
        console::report({examples[starts[file]].file, reasons[file]});
        ++data.failures;
        for (std::size_t i = starts[file]; i < starts[file + 1]; ++i)
            examples[i].label = -1;
    }
    data.examples = std::move(examples);
    dropUnlabelled(data);
    return data;
}

TrainingData loadTrainingData(const TrainOptions& options, int side)
{
    const fs::path source = options.data;
    ReviewedPhotos listed;
    std::vector<Failure> failures;
    if (nameKey(source.extension().string()) == nameKey(".weedscope")) {
        listed = readReviewedPhotos(source);
    } else {
        LabelledPhotos labelled = readLabelledPhotos(source, options.images);
        listed.classes = std::move(labelled.classes);
        for (LabelledPhoto& photo : labelled.photos)
            listed.photos.push_back({std::move(photo.file), {}, photo.label, {}, {}});
        failures = std::move(labelled.failures);
    }
    requireRoom(source, listed.photos.size(), side);
    if (listed.classes.size() > classLimit)
        throw FileError(source, fmt::format("it has {} classes; the limit is {}", listed.classes.size(), classLimit));
    if (listed.classes.size() < 2)
        throw FileError(source,
                        fmt::format("it has only the class '{}'; training needs at least two", listed.classes[0]));

    std::ranges::for_each(failures, console::report);
    TrainingData data = loadExamples(std::move(listed.photos), {side, side}, options);
    data.classes = std::move(listed.classes);
    data.failures += failures.size();
    leaveOutLoneClasses(data, source);
    if (data.classes.size() < 2)
        throw FileError(source, "training needs at least two classes with two readable photos each");
    return data;
}

TrainingData loadStrangers(const TrainOptions& options, int side)
{
    if (options.strangers.empty())
        return {};
    std::vector<ReviewedPhoto> examples;
    for (PhotoFinder finder({options.strangers}); const std::optional<FoundPhoto> found = finder.next();) {
        if (const auto* failure = std::get_if<Failure>(&*found))
            throw FileError(failure->file, failure->reason);
        examples.push_back({std::get<fs::path>(*found), {}, 0, {}, {}});
    }
    requireRoom(options.strangers, examples.size(), side);
    TrainingData data = loadExamples(std::move(examples), {side, side}, options);
    if (data.examples.empty())
        throw FileError(options.strangers, "it has no readable picture");
    return data;
}

training::Split splitOf(const TrainingData& data, const TrainOptions& options)
{
    using training::Grouping;
    std::vector<training::Origin> origins;
    origins.reserve(data.examples.size());
    for (const ReviewedPhoto& example : data.examples)
        origins.push_back({example.label, example.hash, example.taken});
    const Grouping grouping = options.split == "random"  ? Grouping::Random
                              : options.split == "hours" ? Grouping::Hours
                                                         : Grouping::Moments;
    training::Split split = training::splitForValidation(origins, grouping, options.validationShare, options.seed);

    console::message(fmt::format("{} classes; training on {} photos, with {} set aside for validation",
                                 data.classes.size(), split.training.size(), split.validation.size()));
    if (const auto timeless = std::ranges::count_if(origins, [](const auto& each) { return !each.taken; });
        timeless > 0 && grouping != Grouping::Random)
        console::message(
            fmt::format("{} photos have no time in their metadata or name, and were split at random", timeless));
    std::vector<std::string> cut;
    cut.reserve(split.cutClasses.size());
    for (const int label : split.cutClasses)
        cut.push_back(data.classes[label]);
    if (!cut.empty())
        console::message(fmt::format(
            "the photos of these classes were all taken together, so the last were set aside, and validation "
            "may flatter the model: {}",
            fmt::join(cut, ", ")));
    return split;
}

} // namespace weedscope
