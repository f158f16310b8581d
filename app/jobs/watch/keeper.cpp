#include "app/jobs/watch/keeper.h"

#include "engine/imaging/boxes.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weedscope {
namespace {

// Far longer than a tracker waits for a plant to come back.
constexpr std::int64_t rememberedFrames = 1000;
constexpr std::size_t framesToKnowAFleck = 2 * Tracker::fleckFrames + 1;

// A patch of tiles, or a stretch of frames, may go on for a whole paddock, and one record would be a dot on its map.
bool isWorthAnotherRecord(const std::optional<Position>& stored, const std::optional<Position>& now)
{
    constexpr double everyMetres = 2;
    if (!stored || !now)
        return now.has_value();
    const Offset way = LocalPlane(*stored).offsetOf(*now);
    return std::hypot(way.east, way.north) >= everyMetres;
}

bool touchesEdge(Box box, Size size)
{
    // The finder's mask is coarser than the frame.
    const int margin = 1 + std::max(size.width, size.height) / 200;
    return std::min({box.x, box.y, size.width - box.x - box.width, size.height - box.y - box.height}) < margin;
}

} // namespace

void Keeper::add(ui::SharedFrame frame, const Store& store)
{
    for (const std::int64_t id : frame->withdrawn)
        m_plants[id] = {.lastSeen = m_frames, .done = true};
    m_held.push_back(std::move(frame));
    if (m_held.size() > (m_kind == BoxKind::Found ? framesToKnowAFleck : 1))
        settleOldest(store);
    // A folder's next photo may be hours away.
    if (!m_held.back()->frame.file.empty())
        flush(store);
}

void Keeper::flush(const Store& store)
{
    while (!m_held.empty())
        settleOldest(store);
}

void Keeper::settleOldest(const Store& store)
{
    const ui::SharedFrame frame = std::move(m_held.front());
    m_held.pop_front();
    const ui::WatchedFrame* next = m_held.empty() ? nullptr : m_held.front().get();
    ++m_frames;
    std::unordered_map<std::int64_t, double> nextAreas;
    for (std::size_t i = 0; next != nullptr && i < next->answers.size(); ++i)
        nextAreas[next->followed[i].id] = areaOf(next->answers[i].box);

    std::vector<Answer> answers;
    std::vector<std::int64_t> ids;
    for (std::size_t i = 0; i < frame->answers.size(); ++i) {
        const Answer& answer = frame->answers[i];
        const Followed& followed = frame->followed[i];
        Plant& plant = m_plants[followed.id];
        plant.lastSeen = m_frames;
        if (m_kind == BoxKind::Fixed && isWorthAnotherRecord(plant.storedAt, frame->position))
            plant.done = false;
        const auto later = nextAreas.find(followed.id);
        const bool isComingIntoView = m_kind == BoxKind::Found && touchesEdge(answer.box, frame->size) &&
                                      later != nextAreas.end() && later->second > areaOf(answer.box);
        if (!plant.done && !isComingIntoView && m_wanted[answer.prediction.label]) {
            answers.push_back(answer);
            ids.push_back(followed.id);
        }
    }
    const bool stored = !answers.empty() && store(frame, std::move(answers));
    for (const std::int64_t id : ids) {
        Plant& plant = m_plants[id];
        const bool missed = !stored && !nextAreas.contains(id);
        m_missed += static_cast<int>(missed) - static_cast<int>(std::exchange(plant.missed, missed));
        plant.done = stored;
        plant.storedAt = frame->position;
    }
    if (m_frames % rememberedFrames == 0)
        std::erase_if(m_plants,
                      [this](const auto& each) { return each.second.lastSeen < m_frames - rememberedFrames; });
}

} // namespace weedscope
