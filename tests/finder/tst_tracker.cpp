#include "engine/finder/finder.h"
#include "engine/imaging/boxes.h"
#include "engine/imaging/tiles.h"
#include "engine/tracking/tracker.h"
#include "tests/finder/made_ground.h"
#include "tests/support/fixtures.h"

using namespace weedscope;
using namespace weedscope::test;

namespace {

// A pixel is a millimetre.
constexpr Size view{450, 280};
constexpr int fieldLength = 9000;
constexpr double framesPerSecond = 41;

/// A strip of ground that a camera passes over, top first.
struct Field {
    explicit Field(bool inRows)
    {
        cv::RNG random(7);
        for (int y = 400; y < fieldLength - 400; y += 110)
            for (int x = 30; x < view.width - 60; x += 150)
                if (inRows || random.uniform(0, 3) == 0)
                    plants.push_back(inRows ? Box{x, y, 30, 30}
                                            : Box{x + random.uniform(0, 50), y + random.uniform(0, 40),
                                                  random.uniform(15, 55), random.uniform(15, 55)});
        for (const Box box : plants)
            paint(ground, box);
    }

    [[nodiscard]] static int topAt(double travelled) { return fieldLength - view.height - cvRound(travelled); }

    [[nodiscard]] Image frame(double travelled) const
    {
        cv::Mat noise(view.height, view.width, CV_8UC3);
        cv::RNG(cvRound(travelled) + 1).fill(noise, cv::RNG::UNIFORM, 0, 6);
        return imageOf(ground({0, topAt(travelled), view.width, view.height}) + noise);
    }

    cv::Mat ground = madeSoil({view.width, fieldLength});
    std::vector<Box> plants;
};

} // namespace

class TestTracker : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void countsEachPlantOnce_data()
    {
        QTest::addColumn<double>("kmh");
        QTest::addColumn<int>("mostDropped");
        QTest::addColumn<bool>("inRows");
        QTest::newRow("10 km/h") << 10.0 << 0 << false;
        QTest::newRow("10 km/h, dropping frames") << 10.0 << 2 << false;
        QTest::newRow("like plants in rows, dropping frames") << 10.0 << 2 << true;
        QTest::newRow("20 km/h") << 20.0 << 0 << false;
    }

    void countsEachPlantOnce()
    {
        const QFETCH(double, kmh);
        const QFETCH(int, mostDropped);
        const QFETCH(bool, inRows);
        const Field field(inRows);
        Tracker tracker(BoxKind::Found, 1);
        cv::RNG random(3);
        std::size_t sightings = 0;
        for (int number = 0;; number += random.uniform(1, mostDropped + 2)) {
            const double seconds = number / framesPerSecond;
            const double travelled = kmh / 3.6 * 1000 * seconds;
            if (Field::topAt(travelled) < 0)
                break;
            const Image frame = field.frame(travelled);
            std::vector<NamedBox> boxes;
            for (const Box box : findBoxes(frame, view, {}).boxes)
                boxes.push_back({box, {0, 0.9}});
            sightings += tracker.follow(seconds, frame, view, boxes).size();
        }
        QVERIFY(sightings > field.plants.size() * 3 / 2);
        QCOMPARE(tracker.counts().sure[0], std::ssize(field.plants));
    }

    void settlesOnASpeciesAndCountsTheUnsureApart()
    {
        const Box plant{100, 100, 60, 60};
        const Box other{300, 100, 40, 40};
        const Image frame = soilWith(view, {plant, other});
        Tracker tracker(BoxKind::Found, 2);
        double seconds = 0;
        const auto see = [&](const std::vector<NamedBox>& boxes) {
            return tracker.follow(seconds += 0.025, frame, view, boxes);
        };
        const std::int64_t id = see({{plant, {0, 0.6}}, {other, {0, 0.3}}})[0].id;
        QCOMPARE(tracker.counts(), (PlantCounts{{1, 0}, 1}));
        QVERIFY(see({{plant, {1, 0.9}}, {other, {0, 0.3}}})[0].unsure);
        see({});
        const Followed settled = see({{other, {0, 0.3}}, {plant, {1, 0.9}}})[1];
        QCOMPARE(settled.id, id);
        QCOMPARE(settled.settled.confidence, 0.6);
        QCOMPARE(tracker.counts(), (PlantCounts{{0, 1}, 1}));

        const std::vector<Followed> halves = see({{{100, 100, 25, 60}, {1, 0.9}}, {{135, 100, 25, 60}, {1, 0.9}}});
        QVERIFY(halves[0].id == id && halves[1].id == id);
        for (int missed = 0; missed < 30; ++missed)
            see({});
        QVERIFY(see({{plant, {1, 0.9}}})[0].id != id);
    }

    void withdrawsAFleckAndKeepsAWeedInsideACrop()
    {
        const NamedBox crop{{100, 50, 150, 150}, {1, 0.9}};
        const NamedBox weed{{110, 60, 20, 20}, {0, 0.9}};
        const Image frame = soilWith(view, {crop.box});
        Tracker tracker(BoxKind::Found, 2);
        tracker.follow(0, frame, view, std::array{crop, NamedBox{{350, 100, 12, 5}, {0, 0.9}}});
        QCOMPARE(tracker.counts(), (PlantCounts{{1, 1}, 0}));
        for (const double seconds : {0.02, 0.04})
            tracker.follow(seconds, frame, view, std::array{crop});
        QCOMPARE(tracker.counts(), (PlantCounts{{0, 1}, 0}));
        QCOMPARE(tracker.withdrawn(), std::vector<std::int64_t>{2});
        QCOMPARE(tracker.follow(0.06, frame, view, std::array{crop, weed})[1].settled.label, 0);
        QCOMPARE(tracker.counts(), (PlantCounts{{1, 1}, 0}));
    }

    void countsTouchingTilesAsOnePlant()
    {
        Field field(false);
        field.ground = madeSoil({view.width, fieldLength});
        field.plants = {{20, 8200, 120, 130}, {330, 8150, 40, 40}, {100, 7500, 60, 60}};
        for (const Box box : field.plants)
            paint(field.ground, box);
        Tracker tracker(BoxKind::Fixed, 2);
        for (int number = 0; number < 25; ++number) {
            const double travelled = 68.0 * number;
            std::vector<NamedBox> tiles;
            for (const Box tile : tilesOf(view, 70)) {
                const Box onGround{tile.x, tile.y + Field::topAt(travelled), tile.width, tile.height};
                const bool hasPlant =
                    std::ranges::any_of(field.plants, [&](Box box) { return overlapOf(box, onGround) > 0; });
                tiles.push_back({tile, {hasPlant ? 0 : 1, 0.9}});
            }
            tracker.follow(number / framesPerSecond, field.frame(travelled), view, tiles);
        }
        QCOMPARE(tracker.counts().sure[0], 3);
    }

    void countsAStretchOfWholeFramesOnce()
    {
        const Image frame = soilWith({96, 64}, {});
        Tracker tracker(BoxKind::Fixed, 2);
        for (int number = 0; const char letter : std::string_view("aaabaaa?bbbbbbbbaa")) {
            const std::array whole = {NamedBox{{}, {letter == 'b' ? 1 : 0, letter == '?' ? 0.3 : 0.9}}};
            tracker.follow(0.125 * number++, frame, view, whole);
        }
        QCOMPARE(tracker.counts(), (PlantCounts{{2, 2}, 1}));
    }
};

QTEST_GUILESS_MAIN(TestTracker)
#include "tst_tracker.moc"
