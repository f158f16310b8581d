#include "ui/session/watcher.h"

#include "ui/plots/drawing.h"

namespace weedscope::ui {

void Watcher::start(WatchRequest request)
{
    mute();
    m_thread.request_stop();
    m_next = std::move(request);
    startNext();
}

void Watcher::stop()
{
    m_next.reset();
    m_thread.request_stop();
    Q_EMIT busyChanged();
}

void Watcher::revise(WatchRevision revision)
{
    if (m_next) {
        m_next->choice.finder = std::move(revision.finder);
        m_next->outputs = std::move(revision.outputs);
        return;
    }
    const std::scoped_lock lock(m_mutex);
    m_revision = std::move(revision);
}

SharedFrame Watcher::takeFrame(int feed)
{
    const std::scoped_lock lock(m_mutex);
    return m_isHeard ? std::exchange(m_frames[feed], nullptr) : nullptr;
}

void Watcher::post(std::function<void()> news)
{
    QMetaObject::invokeMethod(this, std::move(news), Qt::QueuedConnection);
}

void Watcher::startNext()
{
    if (!isBusy() && m_next) {
        m_frames = {};
        m_revision.reset();
        m_thread = std::jthread([this, request = *std::exchange(m_next, std::nullopt)](const std::stop_token& stop) {
            run(request, stop);
            post([this] {
                m_thread.join();
                m_session.setWriting(this, false);
                startNext();
            });
        });
    }
    Q_EMIT busyChanged();
}

void Watcher::run(const WatchRequest& request, const std::stop_token& stop)
try {
    const WatchListener listener{
        [this](const Run& begun) {
            post([this, classes = begun.classes] {
                if (!isCurrent())
                    return;
                m_isHeard = true;
                m_classes = classes;
                Q_EMIT started();
            });
        },
        [this](const SharedFrame& frame) {
            const std::scoped_lock lock(m_mutex);
            m_frames[frame->feed] = frame;
        },
        [this](const WatchStatus& status) {
            post([this, status] {
                m_session.setWriting(this, status.recording.has_value());
                if (m_isHeard)
                    Q_EMIT reported(status);
            });
        },
        [this](const std::string& note) { post([this, note] { Q_EMIT m_session.noted(toQt(note)); }); },
        [this](const std::filesystem::path& project, const std::vector<PhotoId>& photos) {
            post([=, this] {
                if (project == m_session.file())
                    m_session.expect(photos);
            });
        },
        [this] {
            const std::scoped_lock lock(m_mutex);
            return std::exchange(m_revision, std::nullopt);
        },
        [this](const std::string& reason) {
            post([this, reason] {
                Q_EMIT m_session.failed(toQt(reason));
                Q_EMIT refused();
            });
        }};
    m_jobs.watch(request, listener, stop);
} catch (const Cancelled&) {
    return;
} catch (const std::exception& error) {
    post([this, reason = toQt(error.what())] { Q_EMIT m_session.failed(reason); });
}

} // namespace weedscope::ui
