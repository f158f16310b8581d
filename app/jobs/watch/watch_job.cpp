#include "app/jobs/watch/watch_job.h"

#include "app/console/thread_limit.h"
#include "app/jobs/classifier.h"
#include "app/jobs/looking.h"
#include "app/jobs/watch/commentary.h"
#include "app/jobs/watch/outputs.h"
#include "app/jobs/watch/pace_meter.h"
#include "app/jobs/watch/rota.h"
#include "app/jobs/watch/stoppable_engine.h"
#include "engine/core/stopwatch.h"
#include "engine/remote/client/caller.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

namespace weedscope {
namespace {

using Files = ui::WatchRequest::Files;

constexpr std::chrono::milliseconds tick(50);
constexpr double statusEveryMs = 500;

std::shared_ptr<Meter> meterFor(Engine& engine, const std::string& id)
{
    std::shared_ptr<Meter> own = engine.ownMeter();
    return own && id.empty() ? own : openMeter(engine.device(), id);
}

SourceOptions sourceOptionsOf(const ui::WatchRequest& request)
{
    return {.whole = request.files == Files::Analyse,
            .every = request.files == Files::Analyse ? request.every : 1,
            .loop = request.files == Files::Repeat,
            .cameraSize = request.cameraSize,
            .cameraFramesPerSecond = request.cameraFramesPerSecond};
}

class Watch {
public:
    Watch(const ui::WatchRequest& request, const ui::WatchListener& listener, const std::stop_source& end)
        : m_request(request)
        , m_listener(listener)
        , m_end(end)
        , m_classifier(request.choice)
        , m_engine(m_classifier.engine(), m_classifier.model().graph, end.get_token())
        , m_choice(request.choice)
        , m_looking(Looking::of(request.choice))
        , m_kind(m_looking.boxKind())
        , m_power(meterFor(m_classifier.engine(), request.meter))
        , m_outputs(request, m_classifier.run(), listener)
        // An analysis may run ahead of a slow frame. Live frames would only grow old behind it.
        , m_rota(request.sources, sourceOptionsOf(request), request.files == Files::Analyse ? 2 * m_threads : m_threads)
    {
        for (std::size_t feed = 0; feed < request.sources.size(); ++feed)
            m_feeds.push_back(
                {Tracker(m_kind, static_cast<int>(m_classifier.model().classes.size()), request.unsureBelow)});
    }

    // A server's meter may be waiting for it.
    ~Watch() { m_end.request_stop(); }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    void run()
    {
        m_listener.started(m_classifier.run());
        if (m_engine.device().timeOrigin == Origin::Simulated)
            m_listener.note("the engine is simulated, so these times are the simulator's and not the device's");
        {
            std::vector<std::jthread> workers;
            endOnError([&] {
                for (int worker = 0; worker < m_threads; ++worker)
                    workers.emplace_back([this] { work(); });
                supervise();
            });
            m_end.request_stop();
        }
        m_power.finish();
        m_outputs.finish();
        tell();
        if (m_error)
            std::rethrow_exception(m_error);
    }

private:
    struct Feed {
        /// For the thread that delivers the feed's frames. The rest is under the mutex.
        Tracker tracker;
        PlantCounts counts = {};
        PaceMeter pace = {};
        /// The frames that came whole and could not be decoded.
        std::int64_t damaged = 0;
        std::string lastDamage = {};
    };

    void endOnError(const std::function<void()>& action)
    try {
        action();
    } catch (...) {
        // What a stop breaks off is no error.
        if (m_end.request_stop())
            m_error = std::current_exception();
    }

    void supervise()
    {
        for (Stopwatch sinceStatus;;) {
            {
                std::unique_lock lock(m_mutex);
                if (m_workerLeft.wait_for(lock, m_end.get_token(), tick, [this] { return m_workersLeft == m_threads; }))
                    return;
            }
            if (m_end.stop_requested() || (m_request.seconds > 0 && seconds() >= m_request.seconds))
                return;
            if (const auto revision = m_listener.revision ? m_listener.revision() : std::nullopt)
                revise(*revision);
            if (sinceStatus.elapsedMs() >= statusEveryMs) {
                sinceStatus.lapMs();
                tell();
            }
        }
    }

    void revise(const ui::WatchRevision& revision)
    {
        m_outputs.revise(revision.outputs);
        if (m_kind != BoxKind::Found || revision.finder.empty())
            return;
        const std::scoped_lock lock(m_mutex);
        m_choice.finder = revision.finder;
        m_looking = Looking::of(m_choice);
    }

    void work()
    {
        endOnError([this] {
            while (const std::optional<Rota::Turn> turn = m_rota.next(m_end.get_token())) {
                // The arena holds the workers, and the threads that help with a frame's boxes, to the limit together.
                Rota::Seen seen =
                    m_arena.execute([&] { return tbb::this_task_arena::isolate([&] { return see(*turn); }); });
                m_rota.handIn(*turn, std::move(seen), [this](ui::WatchedFrame frame) { deliver(std::move(frame)); });
            }
        });
        const std::scoped_lock lock(m_mutex);
        ++m_workersLeft;
        m_workerLeft.notify_all();
    }

    Rota::Seen see(const Rota::Turn& turn)
    {
        ui::WatchedFrame seen{turn.feed, turn.frame};
        seen.stageMs[ui::WaitStage] = turn.frame.ageMs();
        std::unique_lock lock(m_mutex);
        const Looking looking = m_looking;
        seen.finder = m_choice.finder;
        lock.unlock();

        const Stopwatch watch;
        try {
            const Picture& picture = *turn.frame.picture;
            Photo photo = picture.decode(looking.sizeToDecode(picture.size(), m_classifier.model()));
            seen.size = photo.facts.size;
            seen.position = photo.facts.capture.position;
            seen.decoded = std::make_shared<const Image>(std::move(photo.image));
        } catch (const Error& error) {
            lock.lock();
            ++m_feeds[turn.feed].damaged;
            m_feeds[turn.feed].lastDamage = error.what();
            return std::nullopt;
        }
        seen.stageMs[ui::DecodeStage] = watch.elapsedMs();

        Look look = lookAt(*seen.decoded, seen.size, looking, m_engine, m_classifier.model());
        seen.answers = std::move(look.answers);
        seen.leftOut = look.leftOut;
        seen.stageMs[ui::FindStage] = look.findMs;
        seen.stageMs[ui::ResizeStage] = look.cutMs;
        seen.stageMs[ui::NetworkStage] = look.networkMs;
        return seen;
    }

    void deliver(ui::WatchedFrame seen)
    {
        Feed& feed = m_feeds[seen.feed];
        const Stopwatch watch;
        const std::vector<NamedBox> boxes = Look{seen.answers}.namedBoxes();
        // The photos of a folder need not show the same ground.
        if (!seen.frame.file.empty())
            feed.tracker.forget();
        seen.followed = feed.tracker.follow(seen.frame.seconds, *seen.decoded, seen.size, boxes);
        seen.withdrawn = feed.tracker.withdrawn();
        seen.shift = feed.tracker.shift();
        seen.stageMs[ui::TrackStage] = watch.elapsedMs();
        m_outputs.locateAndSpray(seen, m_kind, boxes);
        seen.latencyMs = seen.frame.ageMs();
        {
            const std::scoped_lock lock(m_mutex);
            feed.counts = feed.tracker.counts();
            for (PaceMeter* pace : {&feed.pace, &m_pace})
                pace->add(seen, seconds());
            m_leftOut += seen.leftOut;
        }
        const auto frame = std::make_shared<const ui::WatchedFrame>(std::move(seen));
        m_listener.frame(frame);
        m_outputs.keep(frame);
    }

    ui::WatchStatus takeStatus()
    {
        ui::WatchStatus status{.seconds = seconds(), .power = m_power.power()};
        m_outputs.report(status);
        status.counts.sure.resize(m_classifier.model().classes.size());
        const std::scoped_lock lock(m_mutex);
        for (int index = 0; Feed & feed : m_feeds) {
            SourceStatus source = m_rota.status(index++);
            source.damaged += feed.damaged;
            if (feed.damaged > 0)
                source.lastDamage = feed.lastDamage;
            status.feeds.push_back({std::move(source), feed.pace.takeRecent(), feed.pace.whole()});
            std::ranges::transform(feed.counts.sure, status.counts.sure, status.counts.sure.begin(), std::plus());
            status.counts.unsure += feed.counts.unsure;
        }
        status.recent = m_pace.takeRecent();
        status.whole = m_pace.whole();
        status.leftOut = m_leftOut;
        return status;
    }

    void tell()
    {
        ui::WatchStatus status = takeStatus();
        std::ranges::for_each(changesBetween(m_told, status, m_request.sources), m_listener.note);
        m_told = std::move(status);
        m_listener.status(m_told);
    }

    [[nodiscard]] double seconds() const { return m_clock.elapsedMs() / 1000; }

    const ui::WatchRequest& m_request;
    const ui::WatchListener& m_listener;
    std::stop_source m_end;
    int m_threads = ThreadLimit::current();
    tbb::task_arena m_arena{m_threads};
    Classifier m_classifier;
    StoppableEngine m_engine;

    std::mutex m_mutex;
    std::condition_variable_any m_workerLeft;
    int m_workersLeft = 0;
    RunChoice m_choice;
    Looking m_looking;
    BoxKind m_kind;
    std::deque<Feed> m_feeds;
    PaceMeter m_pace;
    std::int64_t m_leftOut = 0;

    /// Set only by the thread whose error ended the watch.
    std::exception_ptr m_error;
    ui::WatchStatus m_told;
    PowerFollower m_power;
    Outputs m_outputs;
    Rota m_rota;
    Stopwatch m_clock;
};

} // namespace

void watch(const ui::WatchRequest& request, const ui::WatchListener& listener, const std::stop_token& stop)
{
    if (request.sources.empty() || std::ssize(request.sources) > ui::mostSources)
        throw Error(fmt::format("a watch takes from 1 to {} sources", ui::mostSources));
    // The time limit and an error must end a wait for a lost server too, and not only the caller's stop.
    std::stop_source end;
    const std::stop_callback relay(stop, [&end] { end.request_stop(); });
    remote::Caller caller = remote::CallerScope::current();
    caller.stop = end.get_token();
    const remote::CallerScope scope(caller);
    Watch(request, listener, end).run();
}

} // namespace weedscope
