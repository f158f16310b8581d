#pragma once

#include "ui/plots/live_plots.h"
#include "ui/session/watcher.h"

#include <QWidget>

namespace weedscope::ui {

/// Rolling plots of latency, frame rate and power, and the time of each stage.
class LiveFigures : public QWidget {
    Q_OBJECT

public:
    explicit LiveFigures(const Watcher& watcher);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void clear();
    void add(const WatchStatus& status);

    RollingPlot m_latency;
    RollingPlot m_rate;
    RollingPlot m_power;
    std::vector<TimeBar> m_stages;
};

} // namespace weedscope::ui
