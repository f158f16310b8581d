#include "engine/engines/engine.h"
#include "engine/geo/ground_grid.h"
#include "engine/geo/track.h"
#include "engine/imaging/heat_map.h"
#include "engine/imaging/tiles.h"
#include "engine/metrics/confusion.h"
#include "tests/support/fixtures.h"

#include <random>

using namespace weedscope;
using namespace weedscope::test;

namespace {

// Scores class 1 by how green the picture is.
class GreenEngine : public Engine {
public:
    [[nodiscard]] Device device() const override { return {"green"}; }
    Profile profile(std::span<const std::uint8_t> /*pixels*/) override { return {}; }
    Tensors trace(std::span<const std::uint8_t> /*picture*/) override { return {}; }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        scores[0] = static_cast<std::int32_t>(pixels.size() / 6);
        for (std::size_t green = 1; green < pixels.size(); green += 3)
            scores[1] += pixels[green] / 255;
    }
};

} // namespace

class TestGeometry : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tilesCoverEachPixelOnce()
    {
        std::mt19937 random(5);
        for (int trial = 0; trial < 200; ++trial) {
            const Size photo{1 + static_cast<int>(random() % 400), 1 + static_cast<int>(random() % 400)};
            std::vector<int> owners(static_cast<std::size_t>(photo.width) * photo.height);
            double shares = 0;
            for (const Box tile : tilesOf(photo, 64 + static_cast<int>(random() % 100))) {
                QVERIFY(tile.x >= 0 && tile.y >= 0 && tile.x + tile.width <= photo.width &&
                        tile.y + tile.height <= photo.height);
                const Box own = ownPartOf(tile);
                for (int i = 0; i < own.width * own.height; ++i)
                    ++owners[(own.y + i / own.width) * photo.width + own.x + i % own.width];
                shares += shareOfPhoto(tile, photo);
            }
            QCOMPARE(std::ranges::count(owners, 1), std::ssize(owners));
            QCOMPARE(shares, 1.0);
        }
    }

    void aDegreeHasItsLengthOnTheEllipsoid()
    {
        const Offset degree = LocalPlane({45, 10}).offsetOf({46, 11});
        QCOMPARE(std::lround(degree.north), 111132);
        QCOMPARE(std::lround(degree.east), 78847);
    }

    void aTileLiesWhereTheDroneLooked()
    {
        PhotoFacts facts{"", {400, 200}, {}, {}};
        facts.capture.footprint = {40, 90};
        // The picture's top is east, so its top left tile lies east and north.
        const Offset offset = LocalPlane({-19, 146}).offsetOf(patchOf({-19, 146}, facts, {0, 0, 100, 100}).centre);
        QVERIFY(std::abs(offset.east - 5) < 1e-6 && std::abs(offset.north - 15) < 1e-6);
    }

    void aTrackPlacesOnlyWhatItRecorded()
    {
        const Track track({{100, {10.001, 20}}, {0, {10, 20}}, {4000, {10.5, 20}}});
        QCOMPARE(track.positionAt(25)->latitude, 10.00025);
        QCOMPARE(track.positionAt(-10)->latitude, 10.0);
        QVERIFY(!track.positionAt(2000) && !track.positionAt(-60) && !track.positionAt(4100));
    }

    void cellsInsideAreThoseWhoseCentreIs()
    {
        std::mt19937 random(3);
        const auto somewhere = [&] {
            return Position{-19 + static_cast<double>(random() % 9973) * 1e-7,
                            146 + static_cast<double>(random() % 9973) * 1e-7};
        };
        for (int trial = 0; trial < 30; ++trial) {
            const Boundary boundary = {{{somewhere(), somewhere(), somewhere(), somewhere(), somewhere()}}};
            const GroundGrid grid(areaOf(boundary), 3);
            const std::vector<bool> inside = grid.cellsInside(boundary);
            for (std::size_t cell = 0; cell < grid.size(); ++cell)
                QCOMPARE(inside[cell], contains(boundary, grid.areaOf(cell).centre()));
        }
        VERIFY_CONTAINS(errorOf([] { const GroundGrid grid({-19, 146, -18.9, 146.1}, 1); }),
                        "over the limit of 4 million cells");
    }

    void heatIsWhereTheSpeciesIs()
    {
        Model model = loadModel(bundledModelFile()).model;
        model.calibration.scoreScale = 0.01;
        const int side = model.graph.input.width;
        Image picture{{side, side}, std::vector<std::uint8_t>(model.graph.input.size())};
        for (int pixel = 0; pixel < side * side / 2; ++pixel)
            picture.pixels[3 * pixel + 1] = pixel % side >= side / 2 ? 255 : 0;
        GreenEngine engine;
        const HeatMap heat = heatMapOf(engine, model, picture, 1);
        const auto at = [&](int x, int y) { return heat.values[y * heat.size.width + x]; };
        QVERIFY(at(13, 2) > 0.9 && at(2, 2) < 0.1 && at(13, 13) < 0.1 && at(2, 13) < 0.1);
    }

    void figuresOfAConfusionMatrix()
    {
        const auto [low, high] = Share{81, 263}.interval();
        QVERIFY(std::abs(low - 0.2553) < 1e-4 && std::abs(high - 0.3662) < 1e-4);
        Confusion confusion(3);
        for (const auto& [truth, answer] : {std::pair(0, 0), {0, 0}, {0, 1}, {0, 2}, {2, 0}, {2, 2}})
            confusion.add(truth, answer);
        QCOMPARE(*confusion.f1(0), 4.0 / 7);
        QVERIFY(!confusion.recall(1).value());
        QVERIFY(confusion.weedsMissed({true, true, false}) == (Share{1, 4}) &&
                confusion.falseAlarms({true, true, false}) == (Share{1, 2}));
    }
};

QTEST_APPLESS_MAIN(TestGeometry)
#include "tst_geometry.moc"
