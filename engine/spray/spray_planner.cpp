#include "engine/spray/spray_planner.h"

#include "engine/core/text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace weedscope {
namespace {

// No valve follows anything shorter.
constexpr double shortestSeconds = 0.001;
// A plant that is coming into view is left for a later frame if it will still be in view, and in time, after this.
constexpr double waitSeconds = 0.15;
// After it was last seen or sprayed; longer than the tracker waits for a plant.
constexpr double memorySeconds = 2;

/// A box as the machine meets it, in shares of the view: from its rear edge forward, and from its left edge.
struct Extent {
    double rear;
    double front;
    double left;
    double right;
};

Extent extentOf(Box box, Size frame, Ahead ahead)
{
    box = box.within(frame);
    const double left = 1.0 * box.x / frame.width;
    const double right = 1.0 * (box.x + box.width) / frame.width;
    const double top = 1.0 * box.y / frame.height;
    const double bottom = 1.0 * (box.y + box.height) / frame.height;
    switch (ahead) {
    case Ahead::Top:
        return {1 - bottom, 1 - top, left, right};
    case Ahead::Right:
        return {left, right, top, bottom};
    case Ahead::Bottom:
        return {top, bottom, 1 - right, 1 - left};
    default:
        return {1 - right, 1 - left, 1 - bottom, 1 - top};
    }
}

// Tiles that follow one another in a lane become one event.
std::vector<SprayEvent> joined(std::vector<SprayEvent> events)
{
    std::ranges::sort(events, {}, [](const SprayEvent& event) { return std::pair(event.lane, event.start); });
    std::vector<SprayEvent> all;
    for (SprayEvent& event : events) {
        SprayEvent* last = all.empty() ? nullptr : &all.back();
        if (last != nullptr && last->lane == event.lane && last->plant == event.plant &&
            event.start < last->end() + shortestSeconds)
            last->durationMs = (event.end() - last->start) * 1000;
        else
            all.push_back(std::move(event));
    }
    return all;
}

} // namespace

SprayPlanner::SprayPlanner(SpraySettings settings, std::vector<std::string> classes, double unsureBelow)
    : m_settings(std::move(settings))
    , m_classes(std::move(classes))
    , m_unsureBelow(unsureBelow)
{
    checkSpraySettings(m_settings, m_classes);
    for (const std::string& name : m_classes)
        m_chosen.push_back(std::ranges::count(m_settings.species, nameKey(name), nameKey) > 0);
}

bool SprayPlanner::isWanted(const NamedBox& named, const Followed& plant) const
{
    const Prediction& answer = named.prediction;
    return m_chosen.at(answer.label) && answer.confidence >= m_unsureBelow && !plant.unsure &&
           plant.settled.label == answer.label;
}

// Shifts fade over a view's length of travel, so that shaking adds up to nothing and a turn is soon forgotten.
void SprayPlanner::checkDirection(const SprayFrame& frame)
{
    GroundShift& travel = m_travel[frame.camera];
    const double kept = std::exp(-std::hypot(frame.shift.right, frame.shift.down));
    travel = {kept * travel.right + frame.shift.right, kept * travel.down + frame.shift.down};
    const std::array awayFrom = {travel.down, -travel.right, -travel.down, travel.right};
    const double length = std::hypot(travel.right, travel.down);
    if (length > 0.8 && awayFrom.at(static_cast<std::size_t>(m_settings.ahead)) < length / 2)
        ++m_counts.wrongWay;
}

void SprayPlanner::order(SprayEvent event, Orders& orders, std::vector<SprayEvent>& events)
{
    const double end = event.end();
    const auto orderUntil = [&](double until) {
        if (until - event.start < shortestSeconds)
            return;
        event.durationMs = (until - event.start) * 1000;
        events.push_back(event);
        orders.times[event.start] = until;
    };
    std::erase_if(orders.times, [&](const auto& time) { return time.second < event.issued; });
    for (const auto& [from, until] : orders.times) {
        if (from >= end)
            break;
        orderUntil(from);
        event.start = std::max(event.start, until);
    }
    orderUntil(end);
}

std::vector<SprayEvent> SprayPlanner::plan(const SprayFrame& frame, double now)
{
    checkDirection(frame);
    const double kmh = m_settings.speedKmh.value_or(frame.metresPerSecond.value_or(0) * kmhPerMetrePerSecond);
    const double speed = kmh / kmhPerMetrePerSecond;
    const bool lengthwise = m_settings.ahead == Ahead::Top || m_settings.ahead == Ahead::Bottom;
    const double viewMm = lengthwise ? m_settings.viewHeightMm : m_settings.viewWidthMm;
    const auto timeAt = [&](double share, double marginMm) {
        const double wayMm = m_settings.nozzleDistanceMm + (share - 0.5) * viewMm + marginMm;
        return now + (wayMm / speed - frame.ageMs - m_settings.delayMs) / 1000;
    };
    const bool found = frame.kind == BoxKind::Found;
    std::vector<SprayEvent> events;
    std::vector<std::pair<Orders*, double>> completed;
    for (std::size_t i = 0; i < std::min(frame.boxes.size(), frame.followed.size()); ++i) {
        const Followed& plant = frame.followed[i];
        if (!isWanted(frame.boxes[i], plant))
            continue;
        const Extent extent = extentOf(frame.boxes[i].box, frame.size, m_settings.ahead);
        if (!SprayLimits{0, m_settings.oldestMs}.holds(frame.ageMs)) {
            ++m_counts.stale;
            continue;
        }
        if (!SpraySettings::speedLimits.holds(kmh)) {
            ++m_counts.withoutSpeed;
            continue;
        }
        const double start = std::max(now, timeAt(extent.rear, -m_settings.marginMm));
        const double end = timeAt(extent.front, m_settings.marginMm);
        if (found && extent.front >= 1 && std::min(start - now, extent.rear * viewMm / speed / 1000) > waitSeconds)
            continue;
        const double lengthMm = (extent.front - extent.rear) * viewMm;
        // A box that ends on the line between two lanes does not reach the next.
        constexpr double rounding = 1e-9;
        bool missed = false;
        for (auto lane = static_cast<int>(extent.left * m_settings.lanes + rounding);
             lane < extent.right * m_settings.lanes - rounding; ++lane) {
            const int number = frame.camera * m_settings.lanes + lane + 1;
            Orders& orders = m_orders[{number, found ? plant.id : 0}];
            missed = missed || (end <= now && orders.times.empty() && orders.coveredMm == 0);
            orders.keepUntil = std::max({orders.keepUntil, now + memorySeconds, end + memorySeconds});
            // What seemed a whole plant may have been the tip of a leaf.
            if (lengthMm <= orders.coveredMm)
                continue;
            order({number, now, start, (end - start) * 1000, m_classes[plant.settled.label], plant.settled.confidence,
                   frame.camera, frame.frame, plant.id, frame.ageMs, speed},
                  orders, events);
            if (found && extent.front < 1)
                completed.emplace_back(&orders, lengthMm + 2 * m_settings.marginMm);
        }
        m_counts.tooLate += missed ? 1 : 0;
    }
    for (const auto& [orders, coveredMm] : completed)
        orders->coveredMm = std::max(orders->coveredMm, coveredMm);
    std::erase_if(m_orders, [now](const auto& each) { return each.second.keepUntil < now; });
    events = joined(std::move(events));
    m_counts.events += std::ssize(events);
    return events;
}

} // namespace weedscope
