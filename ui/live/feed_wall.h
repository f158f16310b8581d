#pragma once

#include "ui/session/lane.h"
#include "ui/session/watcher.h"

#include <QWidget>

namespace weedscope::ui {

class FeedView;

/// The feeds side by side. It shows each one's newest frame when it has the time, and never keeps the watch waiting.
class FeedWall : public QWidget {
    Q_OBJECT

public:
    explicit FeedWall(Watcher& watcher);

    void setSources(const std::vector<SourceAddress>& sources);
    /// Of the first feed in view that has one; or null.
    [[nodiscard]] SharedFrame firstFrame() const;

Q_SIGNALS:
    void removalWanted(int feed);
    void framesShown();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void showStatus(const WatchStatus& status);
    void showNewFrames();

    Watcher& m_watcher;
    std::vector<FeedView*> m_views;
    std::int64_t m_dropped = 0;
    /// The watch drops frames, and so needs the processor more than a sharp picture does.
    bool m_isBehind = false;
    QTimer m_refresh;
    Lane m_previews;
};

} // namespace weedscope::ui
