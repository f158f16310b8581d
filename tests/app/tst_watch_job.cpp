#include "app/jobs/watch/keeper.h"
#include "app/jobs/watch/rota.h"
#include "app/jobs/watch/side_work.h"
#include "app/jobs/watch/stoppable_engine.h"
#include "app/jobs/watch/watch_job.h"
#include "engine/imaging/decoders.h"
#include "engine/imaging/tagging.h"
#include "engine/metrics/time_histogram.h"
#include "tests/support/made_film.h"

#include <latch>
#include <ranges>

using namespace weedscope;
using namespace weedscope::test;
using namespace std::chrono_literals;

class TestWatchJob : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    std::string m_model = colourModel(m_scratch);
    SourceAddress m_film{madeFilm(m_scratch)};

    static ui::SharedFrame frameWith(int number, const std::map<int, Box>& plants,
                                     std::vector<std::int64_t> withdrawn = {})
    {
        ui::WatchedFrame frame{.frame = {.number = number}, .size = {400, 300}, .withdrawn = std::move(withdrawn)};
        for (const auto& [id, box] : plants) {
            frame.answers.push_back({box, {id}, {}});
            frame.followed.push_back({.id = id, .settled = {}});
        }
        return std::make_shared<const ui::WatchedFrame>(frame);
    }

private Q_SLOTS:
    void quantilesAreAtMostOnePercentHigh()
    {
        TimeHistogram times;
        QVERIFY(!times.quantileMs(0.5));
        for (int ms = 1; ms <= 1000; ++ms)
            times.add(ms);
        for (const double share : {0.001, 0.5, 0.99})
            QVERIFY(*times.quantileMs(share) >= 1000 * share && *times.quantileMs(share) <= 1010 * share);
        times.add(1e12);
        QCOMPARE(*times.quantileMs(1), 1e12);
    }

    void feedsTakeTurnsAndResultsKeepTheirOrder()
    {
        Rota rota({m_film, m_film}, {.whole = true}, 2);
        std::array<Rota::Turn, 4> turns;
        std::ranges::generate(turns, [&] { return *rota.next({}); });
        // Neither feed may have more than two under way.
        QCOMPARE(std::ranges::count(turns, 0, &Rota::Turn::feed), 2);

        std::vector<std::int64_t> delivered;
        for (const Rota::Turn& turn : std::views::reverse(turns))
            if (turn.feed == 0)
                rota.handIn(turn, ui::WatchedFrame{.frame = turn.frame},
                            [&](const ui::WatchedFrame& frame) { delivered.push_back(frame.frame.number); });
        QCOMPARE(delivered, (std::vector<std::int64_t>{0, 1}));
    }

    void aSlowListenerCostsFramesAndNotTime()
    {
        const ui::WatchRequest request{{m_model, "cpu"}, {m_film, m_film, m_film}, ui::WatchRequest::Files::Repeat};
        std::stop_source stop;
        std::mutex mutex;
        std::array<std::vector<std::int64_t>, 3> numbers;
        ui::WatchStatus last;
        watch(request,
              {[](const Run& /*run*/) {},
               [&](const ui::SharedFrame& frame) {
                   const std::scoped_lock lock(mutex);
                   std::this_thread::sleep_for(40ms);
                   numbers[frame->feed].push_back(frame->frame.number);
                   if (std::ranges::all_of(numbers, [](const auto& feed) { return feed.size() >= 10; }))
                       stop.request_stop();
               },
               [&](const ui::WatchStatus& status) { last = status; }, [](const std::string& /*note*/) {}},
              stop.get_token());
        for (std::size_t feed = 0; feed < numbers.size(); ++feed) {
            QVERIFY(std::ranges::is_sorted(numbers[feed]));
            QCOMPARE(last.feeds[feed].whole.frames, std::ssize(numbers[feed]));
            QVERIFY(last.feeds[feed].source.dropped > 0);
            QVERIFY(numbers[feed].back() >= std::ssize(numbers[feed]));
        }
    }

    void aSlowEngineIsStoppedWithinABatch()
    {
        struct Slow : Engine {
            std::stop_source stop;
            std::size_t pictures = 0;

            [[nodiscard]] Device device() const override { return {}; }
            void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> /*scores*/) override
            {
                std::this_thread::sleep_for(150ms);
                if (pictures += pixels.size(); pictures >= 2)
                    stop.request_stop();
            }
            Profile profile(std::span<const std::uint8_t> /*pixels*/) override { return {}; }
            Tensors trace(std::span<const std::uint8_t> /*picture*/) override { return {}; }
        } slow;
        StoppableEngine engine(slow, {{1, 1, 1}, {}}, slow.stop.get_token());
        std::vector<std::int32_t> scores(100);
        QCOMPARE(errorOf([&] { engine.classify(std::vector<std::uint8_t>(100), scores); }), "cancelled");
        QCOMPARE(slow.pictures, 2U);
    }

    void aPlantIsKeptOnceAndWhole()
    {
        Keeper keeper(BoxKind::Found, {true});
        std::vector<std::pair<int, int>> kept;
        const Keeper::Store store = [&](const ui::SharedFrame& frame, const std::vector<Answer>& answers) {
            // The disk is behind for a frame: 3 gets another chance, and 4 does not.
            const bool hasRoom = frame->frame.number != 3;
            for (const Answer& answer : hasRoom ? answers : std::vector<Answer>())
                kept.emplace_back(answer.scores[0], frame->frame.number);
            return hasRoom;
        };
        // 1 comes in at the top, and 2 only grazes the side. 5 turns out to be a fleck.
        keeper.add(frameWith(0, {{1, {100, 0, 40, 10}}, {2, {0, 50, 10, 30}}, {5, {50, 50, 9, 9}}}), store);
        keeper.add(frameWith(1, {{1, {100, 0, 40, 30}}}), store);
        keeper.add(frameWith(2, {{1, {100, 10, 40, 40}}}), store);
        keeper.add(frameWith(3, {{1, {100, 30, 40, 40}}, {3, {200, 50, 20, 20}}, {4, {300, 50, 20, 20}}}), store);
        keeper.add(frameWith(4, {{1, {100, 50, 40, 40}}, {3, {200, 70, 20, 20}}}), store);
        keeper.add(frameWith(5, {}, {5}), store);
        keeper.flush(store);
        QCOMPARE(kept, (std::vector<std::pair<int, int>>{{2, 0}, {1, 2}, {3, 4}}));
        QCOMPARE(keeper.missed(), 1);
    }

    void aLongStretchOfOneWeedIsKeptEveryTwoMetres()
    {
        for (const BoxKind kind : {BoxKind::Fixed, BoxKind::Found}) {
            Keeper keeper(kind, {true});
            std::vector<int> kept;
            const Keeper::Store store = [&](const ui::SharedFrame& frame, const std::vector<Answer>& /*answers*/) {
                kept.push_back(static_cast<int>(frame->frame.number));
                return true;
            };
            for (int number = 0; number < 8; ++number) {
                ui::WatchedFrame frame = *frameWith(number, {{1, {100, 100, 40, 40}}});
                frame.position = LocalPlane({-19, 146}).positionOf({0, 0.7 * number});
                keeper.add(std::make_shared<const ui::WatchedFrame>(frame), store);
            }
            keeper.flush(store);
            QCOMPARE(kept, (kind == BoxKind::Fixed ? std::vector{0, 3, 6} : std::vector{0}));
        }
    }

    void liveSideWorkIsTurnedAwayAndNeverWaitedFor()
    {
        std::latch begun(1);
        std::latch held(1);
        int done = 0;
        SideWork work(2, true);
        QVERIFY(work.offer([&] {
            begun.count_down();
            held.wait();
        }));
        begun.wait();
        const std::array taken = {work.offer([&] { ++done; }), work.offer([] { throw Error("the disk is full"); }),
                                  work.offer([&] { ++done; })};
        held.count_down();
        work.finish([&] { ++done; });
        QCOMPARE(taken, (std::array{true, true, false}));
        QCOMPARE(done, 1);
        QCOMPARE(work.failure(), "the disk is full");
    }

    void tagsAreAddedAndNeverReplaced()
    {
        const Capture capture{Position{-19.3312345, 146.7598765}, "2026-03-01T09:15:42", 36000, "left camera"};
        const std::string tagged = withCapture(readFile(m_scratch.picture("plain.jpg"), mebibyte), capture);
        const std::string again = withCapture(tagged, {Position{1, 2}, "2030-01-01T00:00:00", 0, "other"});
        for (const std::string& jpeg : {tagged, again}) {
            Capture read = imaging::findExif(jpeg).capture;
            QVERIFY(std::abs(read.position->latitude - capture.position->latitude) < 1e-8);
            QVERIFY(std::abs(read.position->longitude - capture.position->longitude) < 1e-8);
            read.position = capture.position;
            QVERIFY(read == capture);
        }
    }
};

QTEST_GUILESS_MAIN(TestWatchJob)
#include "tst_watch_job.moc"
