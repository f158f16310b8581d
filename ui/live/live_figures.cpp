#include "ui/live/live_figures.h"

#include "ui/live/feed_view.h"

#include <QTextDocument>

namespace weedscope::ui {

LiveFigures::LiveFigures(const Watcher& watcher)
{
    setObjectName("liveFigures");
    setAccessibleName(tr("Latency, frame rate, power and time per stage"));
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFixedHeight(8 * fontMetrics().height() + 8);
    connect(&watcher, &Watcher::started, this, &LiveFigures::clear);
    connect(&watcher, &Watcher::reported, this, &LiveFigures::add);
    clear();
}

void LiveFigures::clear()
{
    m_latency = {tr("Latency, p99")};
    m_rate = {tr("Frames a second")};
    m_power = {tr("Power")};
    m_stages.clear();
    update();
}

void LiveFigures::add(const WatchStatus& status)
{
    m_latency.lines.resize(status.feeds.size());
    m_rate.lines.resize(status.feeds.size());
    for (int feed = 0; feed < std::ssize(status.feeds); ++feed) {
        const FeedStatus& each = status.feeds[feed];
        m_latency.lines[feed].colour = m_rate.lines[feed].colour = feedColour(feed);
        m_latency.lines[feed].series.add(status.seconds, each.recent.p99Ms);
        // A file that ends within the interval has not slowed down.
        if (each.source.state != SourceState::Ended)
            m_rate.lines[feed].series.add(status.seconds, each.recent.framesPerSecond);
    }
    if (status.recent.frames > 0) {
        m_latency.reading = millisecondsText(*status.recent.p99Ms);
        m_stages.clear();
        for (std::size_t stage = 0; stage < stageNames.size(); ++stage)
            if (const double ms = status.recent.stageMs[stage]; ms > 0)
                m_stages.push_back({QCoreApplication::translate("Stage", stageNames[stage]), ms});
    }
    const auto hasEnded = [](const FeedStatus& each) { return each.source.state == SourceState::Ended; };
    const Pace& pace = std::ranges::all_of(status.feeds, hasEnded) ? status.whole : status.recent;
    m_rate.reading = (status.feeds.size() > 1 ? tr("%L1 in all") : tr("%L1")).arg(pace.framesPerSecond, 0, 'f', 1);

    const FollowedPower& power = status.power;
    m_power.lines.resize(1, {{}, QColor(0xAA, 0x33, 0x77)});
    m_power.lines[0].series.add(status.seconds, power.watts);
    m_power.reading =
        power.watts ? tr("%L1 W measured, %2").arg(*power.watts, 0, 'f', 1).arg(toQt(power.scope)) : tr("unavailable");
    m_power.note = power.reason.empty() ? QString() : tr("No sensor gives this engine's power.");

    QStringList summary;
    if (status.whole.frames > 0)
        summary << tr("From a frame's arrival to its result, since the start: %1 at the median, %2 at p99.")
                       .arg(millisecondsText(*status.whole.medianMs), millisecondsText(*status.whole.p99Ms));
    summary << tr("Power: %1").arg(toQt(power.reason.empty() ? power.meter : power.reason));
    setAccessibleDescription(summary.join('\n'));
    setToolTip(Qt::convertFromPlainText(accessibleDescription(), Qt::WhiteSpaceNormal));
    update();
}

void LiveFigures::paintEvent(QPaintEvent* /*event*/)
{
    constexpr double gap = 18;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const Ink ink = Ink::of(palette());
    QRectF frame = rect().adjusted(8, 6, -8, -6);
    frame.setWidth((frame.width() - 3 * gap) / 4);
    for (const RollingPlot* plot : {&m_latency, &m_rate, &m_power}) {
        drawRolling(painter, frame, *plot, ink);
        frame.translate(frame.width() + gap, 0);
    }
    drawTimeBars(painter, frame, tr("Time per stage"), m_stages, ink);
}

} // namespace weedscope::ui
