#include "app/jobs/watch/rota.h"

#include <algorithm>

namespace weedscope {

Rota::Rota(const std::vector<SourceAddress>& sources, SourceOptions options, int mostUnderWay)
    : m_mostUnderWay(mostUnderWay)
{
    options.changed = [this] {
        {
            const std::scoped_lock lock(m_mutex);
            ++m_changes;
        }
        m_changed.notify_all();
    };
    for (const SourceAddress& address : sources)
        m_feeds.emplace_back().source = std::make_unique<FrameSource>(address, options);
}

std::optional<Rota::Turn> Rota::next(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    while (!stop.stop_requested()) {
        for (std::size_t tried = 0; tried < m_feeds.size(); ++tried) {
            const std::size_t index = (m_nextFeed + tried) % m_feeds.size();
            Feed& feed = m_feeds[index];
            if (feed.taken - feed.delivered >= m_mostUnderWay)
                continue;
            if (std::optional<Frame> frame = feed.source->take()) {
                m_nextFeed = index + 1;
                return Turn{static_cast<int>(index), feed.taken++, std::move(*frame)};
            }
        }
        if (std::ranges::all_of(m_feeds, [](const Feed& feed) { return feed.source->finished(); }))
            break;
        m_changed.wait(lock, stop, [this, seen = m_changes] { return m_changes != seen; });
    }
    return std::nullopt;
}

void Rota::handIn(const Turn& turn, Seen seen, const std::function<void(ui::WatchedFrame)>& deliver)
{
    std::unique_lock lock(m_mutex);
    Feed& feed = m_feeds[turn.feed];
    feed.waiting.emplace(turn.ticket, std::move(seen));
    // While one thread delivers a frame, its ticket is in no list, so no other thread gets past it.
    while (auto due = feed.waiting.extract(feed.delivered)) {
        lock.unlock();
        if (due.mapped())
            deliver(std::move(*due.mapped()));
        lock.lock();
        ++feed.delivered;
        ++m_changes;
        m_changed.notify_all();
    }
}

} // namespace weedscope
