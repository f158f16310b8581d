#include "app/jobs/watch/commentary.h"

#include <fmt/core.h>

namespace weedscope {
namespace {

std::string changeOf(const SourceStatus& before, const SourceStatus& now)
{
    const bool isNew = now.state != before.state || (now.state == SourceState::Lost && now.reason != before.reason);
    if (isNew && now.state == SourceState::Failed)
        return now.reason;
    if (isNew && now.state == SourceState::Stalled)
        return "stalled: " + now.reason;
    if (isNew && now.state == SourceState::Lost)
        return now.reason + "; reconnecting";
    if (now.state == SourceState::Running &&
        (before.state == SourceState::Stalled || before.state == SourceState::Lost ||
         now.reconnections > before.reconnections))
        return "running again";
    return {};
}

template <class Part> std::string textOf(const std::optional<Part>& part, std::string Part::* text)
{
    return part ? (*part).*text : std::string();
}

} // namespace

std::vector<std::string> changesBetween(const ui::WatchStatus& before, const ui::WatchStatus& now,
                                        const std::vector<SourceAddress>& sources)
{
    std::vector<std::string> notes;
    for (std::size_t feed = 0; feed < now.feeds.size(); ++feed) {
        const SourceStatus was = feed < before.feeds.size() ? before.feeds[feed].source : SourceStatus();
        const SourceStatus& is = now.feeds[feed].source;
        if (is.damaged > was.damaged && is.lastDamage != was.lastDamage)
            notes.push_back(fmt::format("{}: passed over: {}", sources[feed].name(), is.lastDamage));
        if (const std::string change = changeOf(was, is); !change.empty())
            notes.push_back(fmt::format("{}: {}", sources[feed].name(), change));
    }
    const auto follow = [&](auto part, auto text, const char* trouble, const char* relief) {
        const std::string is = textOf(now.*part, text);
        if (!(now.*part) || is == textOf(before.*part, text))
            return;
        if (!is.empty())
            notes.push_back(trouble + is);
        else if (relief != nullptr)
            notes.emplace_back(relief);
    };
    follow(&ui::WatchStatus::recording, &ui::RecordingStatus::stopped, "recording has stopped: ", nullptr);
    follow(&ui::WatchStatus::video, &ui::VideoStatus::stopped, "saving the video has stopped: ", nullptr);
    follow(&ui::WatchStatus::position, &PositionStatus::reason, "no position: ", "the position is known");
    follow(&ui::WatchStatus::spray, &ui::SprayStatus::trouble,
           "spray events do not get through: ", "spray events get through");
    if (now.spray && now.spray->counts.wrongWay > 0 && (!before.spray || before.spray->counts.wrongWay == 0))
        notes.emplace_back("the ground does not come into view at the edge that is set to face forward, so spray "
                           "events fall in the wrong places");
    return notes;
}

} // namespace weedscope
