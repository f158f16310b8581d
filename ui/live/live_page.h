#pragma once

#include "ui/session/watcher.h"
#include "ui/session/workspace.h"

#include <QWidget>

class QProgressBar;
class QPushButton;
class QSettings;
class QStackedWidget;

namespace weedscope::ui {

class FeedWall;
class LookBar;
class OutputPanel;
class SourceActions;

/// Cameras, streams, videos and watched folders, named as they come.
class LivePage : public QWidget {
    Q_OBJECT

public:
    static constexpr int mostFeeds = 4;

    /// `choice` gives the model and the engine.
    LivePage(Workspace& workspace, QSettings& settings, std::function<RunChoice()> choice);

    [[nodiscard]] const Watcher& watcher() const { return m_watcher; }
    /// For the status bar, so that a watch, and above all spraying, shows on every page. It stops the one or the other.
    [[nodiscard]] QPushButton* indicator() const { return m_indicator; }

    /// Watches them beside the feeds that are there.
    void addSources(const QStringList& addresses);
    void stop();

private:
    QWidget* makeInvitation();
    void restoreSources();
    void changeSources();
    [[nodiscard]] WatchRequest request() const;
    void start();
    void startAgain();
    void revise();
    void showStatus(const WatchStatus& status);
    void showState();

    Workspace& m_workspace;
    QSettings& m_settings;
    std::function<RunChoice()> m_choice;
    Watcher m_watcher;
    std::vector<SourceAddress> m_sources;
    /// Of the watch that is under way, as it began.
    std::optional<WatchRequest> m_watched;
    std::int64_t m_frames = 0;
    SourceActions* m_actions;
    QPushButton* m_start;
    LookBar* m_look;
    QProgressBar* m_progress;
    QStackedWidget* m_stage;
    FeedWall* m_wall;
    OutputPanel* m_outputs;
    QPushButton* m_indicator;
};

} // namespace weedscope::ui
