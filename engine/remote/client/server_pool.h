#pragma once

#include "engine/core/stopwatch.h"
#include "engine/remote/client/caller.h"
#include "engine/remote/client/served_model.h"

#include <atomic>
#include <list>
#include <thread>

namespace weedscope::remote {

/// Pictures of a batch, by their numbers.
struct Range {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// The servers of one engine. It shares pictures among them by their speed, and takes back those that were lost.
class ServerPool {
public:
    using Model = std::shared_ptr<const ServedModel>;
    /// One request. It may be made again, on any server, and on several threads at once for other ranges.
    using Work = std::function<void(const ServedModel&, Range, std::chrono::milliseconds expected)>;

    struct Joined {
        std::shared_ptr<Link> link;
        Greeting greeting;
    };

    /// Throws Error if a server refuses, or if none can be reached.
    ServerPool(const std::vector<Address>& addresses, ModelFile model, const EngineOptions& options, Caller caller);
    ~ServerPool() { m_stop.request_stop(); }
    ServerPool(const ServerPool&) = delete;
    ServerPool& operator=(const ServerPool&) = delete;

    [[nodiscard]] const Graph& graph() const { return m_file.model.graph; }
    /// Those that answered at the start.
    [[nodiscard]] const std::vector<Joined>& joined() const { return m_joined; }
    /// Enough to keep every server busy.
    [[nodiscard]] std::size_t usefulBatch() const;
    /// Goes up whenever a lost server is called again.
    [[nodiscard]] int meetings() const { return m_meetings; }

    /// Has the work done for each of `count` pictures, with up to `depth` requests under way to each server. Throws
    /// Cancelled, or Error once no server has done any for the time of retrying.
    void share(std::size_t count, std::size_t depth, const Work& work);

private:
    using Clock = std::chrono::steady_clock;

    struct Member {
        std::shared_ptr<Link> link;
        /// Null while it is lost.
        Model model = {};
        std::string trouble = {};
        /// It answers, but not in a way that waiting will mend.
        bool refuses = false;
        double msPerPicture = 0;
        std::size_t picturesGiven = 0;
        std::size_t picturesSent = 0;
        Stopwatch sinceGiven = {};
        std::jthread watcher = {};

        [[nodiscard]] std::size_t portion() const;
    };
    struct Turn {
        Member* member = nullptr;
        Model model;
        Range range;
        std::size_t portion = 0;
    };

    void meet(Member& member);
    void watch(Member& member);
    void awaitServer(std::unique_lock<std::mutex>& lock, std::optional<Clock::time_point>& deadline);
    std::vector<Turn> plan(Range range, std::size_t depth);
    /// Returns what is left undone.
    Range take(const Turn& turn, const Work& work);
    void lose(const Turn& turn, const std::string& trouble);
    void note(const std::string& text) const;
    [[nodiscard]] std::string troubles() const;

    ModelFile m_file;
    Caller m_caller;
    Patience m_patience;
    std::stop_source m_stop;
    std::stop_callback<std::function<void()>> m_callerStops;
    std::atomic<int> m_meetings = 0;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::vector<Joined> m_joined;
    /// Last, so that their watchers end before the rest goes.
    std::list<Member> m_members;
};

} // namespace weedscope::remote
