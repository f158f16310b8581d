#include "app/jobs/looking.h"

#include "engine/core/side_by_side.h"
#include "engine/core/stopwatch.h"
#include "engine/finder/finder.h"
#include "engine/imaging/cutting.h"
#include "engine/imaging/tiles.h"

#include <atomic>

namespace weedscope {
namespace {

Size inputOf(const Model& model)
{
    return {model.graph.input.width, model.graph.input.height};
}

} // namespace

Looking Looking::of(const RunChoice& choice)
{
    return choice.finder.empty() ? Looking{choice.tileSide} : Looking{0, parseFinder(choice.finder)};
}

Size Looking::sizeToDecode(Size full, const Model& model) const
{
    if (finder)
        return sizeToSearch(full, *finder);
    const Box part = isWhole() ? Box() : Box{0, 0, std::min(tileSide, full.width), std::min(tileSide, full.height)};
    return weedscope::sizeToDecode(full, part, inputOf(model));
}

std::vector<NamedBox> Look::namedBoxes() const
{
    std::vector<NamedBox> named;
    named.reserve(answers.size());
    for (const Answer& answer : answers)
        named.push_back({answer.box, answer.prediction});
    return named;
}

std::vector<Answer> answersTo(std::span<const std::uint8_t> pixels, Engine& engine, const Model& model)
{
    const std::vector<std::int32_t> scores = scoresOf(engine, model.graph, pixels);
    std::vector<Answer> answers;
    for (auto next = scores.begin(); next != scores.end(); next += model.graph.scoreCount()) {
        const std::span own(next, model.graph.scoreCount());
        answers.push_back({{}, {own.begin(), own.end()}, predict(own, model.calibration)});
    }
    return answers;
}

Look lookAt(const Image& picture, Size full, const Looking& looking, Engine& engine, const Model& model)
{
    Look look;
    std::vector<Box> boxes = {Box()};
    if (looking.finder) {
        const Stopwatch watch;
        Finding finding = findBoxes(picture, full, *looking.finder);
        boxes = std::move(finding.boxes);
        look.leftOut = finding.leftOut;
        look.findMs = watch.elapsedMs();
    } else if (!looking.isWhole()) {
        boxes = tilesOf(full, looking.tileSide);
    }
    if (boxes.empty())
        return look;

    // Found boxes have a limit, and go as one batch. A photo's tiles may be too many to hold at once.
    const std::size_t batch = looking.finder || looking.isWhole() ? boxes.size() : engine.device().usefulBatch;
    const auto cut = looking.finder ? cutQuicklyInto : cutInto;
    const std::size_t bytes = model.graph.input.size();
    std::atomic<double> cutMs = 0;
    std::atomic<double> networkMs = 0;
    look.answers.resize(boxes.size());
    sideBySide((boxes.size() + batch - 1) / batch, [&](std::size_t group) {
        Stopwatch watch;
        const std::size_t first = group * batch;
        const std::size_t count = std::min(batch, boxes.size() - first);
        const auto pixels = std::make_unique_for_overwrite<std::uint8_t[]>(count * bytes); // NOLINT(*-c-arrays)
        sideBySide(count,
                   [&](std::size_t i) { cut(picture, full, boxes[first + i], inputOf(model), &pixels[i * bytes]); });
        cutMs += watch.lapMs();
        for (std::size_t i = first; Answer & answer : answersTo({pixels.get(), count * bytes}, engine, model)) {
            answer.box = boxes[i];
            look.answers[i++] = std::move(answer);
        }
        networkMs += watch.lapMs();
    });
    look.cutMs = cutMs;
    look.networkMs = networkMs;
    return look;
}

} // namespace weedscope
