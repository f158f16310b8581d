#include "ui/live/feed_wall.h"

#include "ui/live/feed_view.h"
#include "ui/plots/drawing.h"

#include <QGridLayout>
#include <QPointer>

namespace weedscope::ui {
namespace {

QImage previewOf(const WatchedFrame& frame, QSize room, bool sparing)
{
    const QSize size = QSize(frame.size.width, frame.size.height).scaled(room, Qt::KeepAspectRatio);
    const double sharpness = 1.0 * frame.decoded->size.width / std::clamp(size.width(), 1, frame.size.width);
    const QImage picture = sharpness >= (sparing ? 0.4 : 0.9)
                               ? toQt(*frame.decoded)
                               : toQt(frame.frame.picture->decode({size.width(), size.height()}).image);
    return picture.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

} // namespace

FeedWall::FeedWall(Watcher& watcher) : m_watcher(watcher)
{
    (new QGridLayout(this))->setContentsMargins({});
    m_refresh.setInterval(33);
    m_refresh.callOnTimeout(this, &FeedWall::showNewFrames);
    connect(&watcher, &Watcher::reported, this, &FeedWall::showStatus);
    connect(&watcher, &Watcher::busyChanged, this, [this] {
        for (FeedView* view : m_views) {
            if (m_watcher.isWatching())
                view->showStatus({});
            else if (!m_watcher.isBusy())
                view->showStopped();
        }
    });
}

void FeedWall::setSources(const std::vector<SourceAddress>& sources)
{
    m_watcher.mute();
    for (FeedView* view : std::exchange(m_views, {})) {
        // Its own button may be what has led here.
        layout()->removeWidget(view);
        view->setParent(nullptr);
        view->deleteLater();
    }
    for (int feed = 0; feed < std::ssize(sources); ++feed) {
        FeedView* view = m_views.emplace_back(new FeedView(feed, sources[feed]));
        static_cast<QGridLayout*>(layout())->addWidget(view, feed / 2, feed % 2);
        connect(view, &FeedView::removalWanted, this, [this, feed] { Q_EMIT removalWanted(feed); });
        connect(view, &FeedView::enlarged, this, [this, view](bool on) {
            for (FeedView* other : m_views)
                other->setVisible(!on || other == view);
        });
    }
}

SharedFrame FeedWall::firstFrame() const
{
    const auto view =
        std::ranges::find_if(m_views, [](const FeedView* each) { return each->isVisible() && each->frame(); });
    return view == m_views.end() ? nullptr : (*view)->frame();
}

void FeedWall::showStatus(const WatchStatus& status)
{
    std::int64_t dropped = 0;
    for (std::size_t feed = 0; feed < std::min(m_views.size(), status.feeds.size()); ++feed) {
        m_views[feed]->showStatus(status.feeds[feed]);
        dropped += status.feeds[feed].source.dropped;
    }
    m_isBehind = dropped > std::exchange(m_dropped, dropped);
}

void FeedWall::showNewFrames()
{
    if (m_previews.isBusy())
        return;
    for (int feed = 0; feed < std::ssize(m_views); ++feed) {
        const SharedFrame frame = m_views[feed]->isVisible() ? m_watcher.takeFrame(feed) : nullptr;
        if (!frame)
            continue;
        m_previews.add({}, [this, frame, view = QPointer(m_views[feed]), room = m_views[feed]->pictureRoom(),
                            sparing = m_isBehind, classes = m_watcher.classes()](const Progress& /*progress*/) {
            return [=, this, picture = previewOf(*frame, room, sparing)] {
                if (view)
                    view->showFrame(frame, picture, classes);
                Q_EMIT framesShown();
            };
        });
    }
}

void FeedWall::showEvent(QShowEvent* /*event*/)
{
    m_refresh.start();
}

void FeedWall::hideEvent(QHideEvent* /*event*/)
{
    m_refresh.stop();
}

} // namespace weedscope::ui
