#pragma once

#include "ui/session/watch_news.h"

#include <condition_variable>
#include <deque>
#include <map>

namespace weedscope {

/// Shares the feeds' frames among workers, feed after feed, and puts what they make of them back in order. It queues
/// no frame: one is taken from its source only when a worker is free.
class Rota {
public:
    struct Turn {
        int feed = 0;
        std::int64_t ticket = 0;
        Frame frame;
    };

    using Seen = std::optional<ui::WatchedFrame>;

    /// A feed has at most `mostUnderWay` frames that are taken and not yet delivered.
    Rota(const std::vector<SourceAddress>& sources, SourceOptions options, int mostUnderWay);

    [[nodiscard]] SourceStatus status(int feed) const { return m_feeds[feed].source->status(); }

    /// Waits for a frame. Nothing, once stopped or when every source has finished.
    std::optional<Turn> next(const std::stop_token& stop);
    /// Delivers this frame, unless an earlier one is still under way, and then the later ones that waited for it. So
    /// `deliver` never runs for one feed on two threads. A frame that gave nothing is only passed over.
    void handIn(const Turn& turn, Seen seen, const std::function<void(ui::WatchedFrame)>& deliver);

private:
    struct Feed {
        std::unique_ptr<FrameSource> source;
        std::int64_t taken = 0;
        std::int64_t delivered = 0;
        std::map<std::int64_t, Seen> waiting = {};
    };

    std::int64_t m_mostUnderWay;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::uint64_t m_changes = 0;
    std::size_t m_nextFeed = 0;
    /// Last, since the sources' threads use the rest.
    std::deque<Feed> m_feeds;
};

} // namespace weedscope
