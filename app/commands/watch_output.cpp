#include "app/commands/watch_output.h"

#include "engine/core/csv_text.h"
#include "engine/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

double toThousandths(double value)
{
    return std::round(value * 1000) / 1000;
}

std::string counted(std::int64_t count, const char* noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string paceText(const ui::Pace& pace)
{
    if (pace.frames == 0)
        return "no frames";
    return fmt::format("{}, {:.1f} a second, latency {:.1f} ms (p50) and {:.1f} ms (p99)",
                       counted(pace.frames, "frame"), pace.framesPerSecond, *pace.medianMs, *pace.p99Ms);
}

/// Nothing for none.
std::string mention(std::int64_t count, const char* what)
{
    return count > 0 ? fmt::format("; {}: {}", what, count) : "";
}

std::string stagesText(const ui::StageTimes& stageMs)
{
    std::vector<std::string> stages;
    for (std::size_t stage = 0; stage < stageMs.size(); ++stage)
        if (stageMs[stage] > 0)
            stages.push_back(fmt::format("{} {:.2f}", caseFolded(ui::stageNames[stage]), stageMs[stage]));
    return fmt::format("ms a frame: {}", fmt::join(stages, ", "));
}

std::string powerText(const FollowedPower& power)
{
    if (!power.meanWatts)
        return "power: unavailable" + (power.reason.empty() ? "" : " (" + power.reason + ')');
    return fmt::format("power: {:.1f} W, measured by {} ({})", *power.meanWatts, power.meter, power.scope);
}

} // namespace

FrameLines::FrameLines(Format format, const ui::WatchRequest& request, std::vector<std::string> classes)
    : m_format(format)
    , m_request(request)
    , m_classes(std::move(classes))
{
    for (const SourceAddress& source : request.sources)
        m_widths[0] = std::max(m_widths[0], textWidth(source.name()));
}

bool FrameLines::isUnsure(const Answer& answer) const
{
    return answer.prediction.confidence < m_request.unsureBelow;
}

Json FrameLines::frameJson(const ui::WatchedFrame& frame) const
{
    return {{"source", m_request.sources[frame.feed].name()},
            {"feed", frame.feed + 1},
            {"frame", frame.frame.number},
            {"seconds", toThousandths(frame.frame.seconds)},
            {"latency_ms", toThousandths(frame.latencyMs)},
            {"width", frame.size.width},
            {"height", frame.size.height},
            {"latitude", frame.position ? Json(frame.position->latitude) : Json()},
            {"longitude", frame.position ? Json(frame.position->longitude) : Json()},
            {"file", frame.frame.file.empty() ? Json() : Json(frame.frame.file.string())}};
}

Json FrameLines::resultJson(const Answer& answer, const Followed& followed) const
{
    Json result = {{"label", m_classes[answer.prediction.label]},
                   {"confidence", answer.prediction.confidence},
                   {"unsure", isUnsure(answer)},
                   {"scores", answer.scores},
                   {"plant", followed.id}};
    if (m_format == Format::Csv || !answer.box.isWhole())
        result["box"] =
            answer.box.isWhole() ? Json() : Json{answer.box.x, answer.box.y, answer.box.width, answer.box.height};
    return result;
}

std::string FrameLines::heading() const
{
    if (m_format == Format::Table)
        return console::tableLine({"Source", "Frame", "Latency", "Seen"}, m_widths);
    if (m_format == Format::Json)
        return {};
    Cells keys;
    for (const Json& blank : {frameJson({}), resultJson({}, {})})
        for (const auto& member : blank.items())
            keys.push_back(member.key());
    return csvLine(keys);
}

std::string FrameLines::textOf(const ui::WatchedFrame& frame) const
{
    if (m_format != Format::Json)
        return m_format == Format::Csv ? csvRows(frame) : tableLine(frame);
    Json line = frameJson(frame);
    line["results"] = Json::array();
    for (std::size_t i = 0; i < frame.answers.size(); ++i)
        line["results"].push_back(resultJson(frame.answers[i], frame.followed[i]));
    for (const SprayEvent& event : frame.sprayed)
        line["spray"].push_back(Json::parse(jsonOf(event)));
    return jsonText(line) + '\n';
}

std::string FrameLines::csvRows(const ui::WatchedFrame& frame) const
{
    Cells common;
    for (const Json& value : frameJson(frame))
        common.push_back(cellText(value));
    if (frame.answers.empty()) {
        common.resize(common.size() + resultJson({}, {}).size());
        return csvLine(common);
    }
    std::string rows;
    for (std::size_t i = 0; i < frame.answers.size(); ++i) {
        Cells cells = common;
        for (const Json& value : resultJson(frame.answers[i], frame.followed[i]))
            cells.push_back(cellText(value));
        rows += csvLine(cells);
    }
    return rows;
}

std::string FrameLines::tableLine(const ui::WatchedFrame& frame) const
{
    PlantCounts counts{std::vector<std::int64_t>(m_classes.size())};
    for (const Answer& answer : frame.answers)
        ++(isUnsure(answer) ? counts.unsure : counts.sure[answer.prediction.label]);
    std::string seen = countsText(counts);
    if (frame.answers.size() == 1) {
        const Answer& answer = frame.answers[0];
        seen = fmt::format("{} {}{}", m_classes[answer.prediction.label], percent(answer.prediction.confidence),
                           isUnsure(answer) ? " unsure" : "");
    }
    for (const SprayEvent& event : frame.sprayed)
        seen += fmt::format("; spray lane {} for {:.0f} ms", event.lane, event.durationMs);
    return console::tableLine({m_request.sources[frame.feed].name(), std::to_string(frame.frame.number),
                               fmt::format("{:.1f} ms", frame.latencyMs), seen},
                              m_widths);
}

std::string FrameLines::countsText(const PlantCounts& counts) const
{
    std::vector<std::string> parts;
    for (std::size_t label = 0; label < counts.sure.size(); ++label)
        if (counts.sure[label] > 0)
            parts.push_back(fmt::format("{} {}", m_classes[label], counts.sure[label]));
    if (counts.unsure > 0)
        parts.push_back(fmt::format("unsure {}", counts.unsure));
    return parts.empty() ? "nothing" : fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> FrameLines::summaryOf(const ui::WatchStatus& status) const
{
    std::vector<std::string> lines;
    lines.reserve(status.feeds.size());
    for (std::size_t index = 0; const ui::FeedStatus& feed : status.feeds)
        lines.push_back(fmt::format("{}: {}; dropped: {}{}{}", m_request.sources[index++].name(), paceText(feed.whole),
                                    feed.source.dropped, mention(feed.source.damaged, "damaged"),
                                    mention(feed.source.reconnections, "reconnections")));
    if (status.whole.frames == 0)
        return lines;
    if (status.feeds.size() > 1)
        lines.push_back("in all: " + paceText(status.whole));
    lines.push_back(stagesText(status.whole.stageMs));
    lines.push_back(powerText(status.power));
    lines.push_back("counted: " + countsText(status.counts) + mention(status.leftOut, "boxes past the finder's limit"));
    if (const auto& recording = status.recording)
        lines.push_back(fmt::format("recorded: {} in {}; the project's frames take {:.1f} MB{}",
                                    counted(recording->detections, "detection"), counted(recording->frames, "frame"),
                                    static_cast<double>(recording->bytes) / 1e6,
                                    mention(recording->missed, "missed while the disk was behind")));
    if (const auto& video = status.video)
        lines.push_back(fmt::format("frames of video saved: {}{}", video->frames, mention(video->missed, "left out")));
    if (const auto& spray = status.spray)
        lines.push_back(fmt::format(
            "spray events: {}{}{}{}{}{}", spray->counts.events, mention(spray->counts.undelivered, "undelivered"),
            mention(spray->counts.stale, "stale sightings"), mention(spray->counts.withoutSpeed, "without a speed"),
            mention(spray->counts.tooLate, "past the nozzles"),
            mention(spray->counts.wrongWay, "frames that moved against --ahead")));
    return lines;
}

} // namespace weedscope::commands
