#pragma once

#include "ui/session/jobs.h"
#include "ui/session/session.h"
#include "ui/session/watch_news.h"

namespace weedscope::ui {

/// The window's one watch. It has a thread of its own rather than a Lane, whose work gives way to painting.
class Watcher : public QObject {
    Q_OBJECT

public:
    Watcher(Session& session, const Jobs& jobs) : m_session(session), m_jobs(jobs) {}

    /// As soon as the present watch has stopped.
    void start(WatchRequest request);
    /// Does not wait.
    void stop();
    void revise(WatchRevision revision);

    /// False from the moment when it is told to stop.
    [[nodiscard]] bool isWatching() const { return m_next || isCurrent(); }
    [[nodiscard]] bool isBusy() const { return m_thread.joinable(); }
    /// Of the watch that started last.
    [[nodiscard]] const std::vector<std::string>& classes() const { return m_classes; }
    /// A feed's newest frame, unless it has been taken.
    SharedFrame takeFrame(int feed);
    /// Gives no more frames or statuses until another watch has started, since its feeds will have other numbers.
    void mute() { m_isHeard = false; }

Q_SIGNALS:
    void busyChanged();
    void started();
    void reported(const weedscope::ui::WatchStatus& status);
    /// An output could not be started.
    void refused();

private:
    [[nodiscard]] bool isCurrent() const { return isBusy() && !m_thread.get_stop_token().stop_requested(); }
    void startNext();
    void run(const WatchRequest& request, const std::stop_token& stop);
    void post(std::function<void()> news);

    Session& m_session;
    const Jobs& m_jobs;
    std::optional<WatchRequest> m_next;
    std::vector<std::string> m_classes;
    bool m_isHeard = false;
    std::mutex m_mutex;
    std::array<SharedFrame, mostSources> m_frames;
    std::optional<WatchRevision> m_revision;
    /// Last, so that it is stopped and joined before the rest goes.
    std::jthread m_thread;
};

} // namespace weedscope::ui
