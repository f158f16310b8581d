#include "engine/finder/components.h"
#include "engine/finder/threshold.h"
#include "engine/imaging/boxes.h"
#include "tests/finder/made_ground.h"
#include "tests/support/fixtures.h"

#include <hwy/targets.h>

#include <fstream>
#include <set>

using namespace weedscope;
using namespace weedscope::test;

namespace {

// In floating point and with divisions, as the textbook has it.
bool isIn(const HsvRange& range, double r, double g, double b)
{
    const double most = std::max({r, g, b});
    const double chroma = most - std::min({r, g, b});
    double hue = most == r   ? 60 * (g - b) / chroma
                 : most == g ? 120 + 60 * (b - r) / chroma
                             : 240 + 60 * (r - g) / chroma;
    hue += hue < 0 ? 360 : 0;
    const auto holds = [](Interval interval, double value) {
        return value >= interval.least && value <= interval.most;
    };
    return (range.hue.least > range.hue.most ? hue >= range.hue.least || hue <= range.hue.most
                                             : holds(range.hue, hue)) &&
           holds(range.saturation, 100 * chroma / most) && holds(range.value, 100 * most / 255);
}

bool isChosen(const FinderSettings& settings, std::size_t range, const cv::Vec3i& rgb)
{
    const auto [r, g, b] = std::tuple(rgb[0], rgb[1], rgb[2]);
    if (!settings.ranges.empty())
        return isIn(settings.ranges[range], r, g, b);
    return 2 * g - r - b >= settings.excessGreen && isIn({{settings.leastHue, 180}}, r, g, b);
}

std::vector<Box> boxesIn(const Image& picture, const std::string& settings = "plants")
{
    return findBoxes(picture, picture.size, parseFinder(settings)).boxes;
}

Image pictureAt(const std::filesystem::path& file)
{
    return decodePhoto(file, std::identity()).image;
}

} // namespace

class TestFinder : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void settingsSurviveAsText()
    {
        for (const char* text :
             {"plants", "signs", "plants,green=25,closing=9", "signs,hsv=350-10:20-90:0-100,boxes=3"}) {
            QCOMPARE(parseFinder(finderText(parseFinder(text))), parseFinder(text));
            QCOMPARE(shortFinderText(parseFinder(text)), text);
        }
        QCOMPARE(parseFinder(" Plants, closing = 9").closing, 9);
        QVERIFY(parseFinder("signs,green=9").ranges.empty());
        for (const auto& [text, reason] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"", "no preset"},
                 {"trees", "no preset 'trees'"},
                 {"plants,shade=3", "no setting 'shade=3'"},
                 {"plants,median=4", "an odd number from 1 to 7"},
                 {"plants,boxes=1025", "from 1 to 1024"},
                 {"plants,green=1.5", "whole number"},
                 {"plants,hsv=10-20", "write hue, saturation and value"},
                 {"plants,hsv=10-20:50-40:0-100", "saturation is '40'"},
                 {"plants,green=5,hsv=1-2:3-4:5-6", "either green"}})
            VERIFY_CONTAINS(errorOf([settings = text] { parseFinder(settings); }), reason);
    }

    void thresholdsEqualThePlainFormulas()
    {
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            for (const auto& [width, height, step] : {std::array{1, 2, 1}, {17, 5, 1}, {131, 97, 1}, {130, 64, 3}}) {
                cv::Mat noise(height, width, CV_8UC3);
                cv::RNG(width).fill(noise, cv::RNG::UNIFORM, 0, 256);
                for (const char* text : {"plants", "signs", "plants,hsv=60-170:20-80:30-70"}) {
                    const FinderSettings settings = parseFinder(text);
                    for (std::size_t range = 0; const Mask& mask : finder::threshold(imageOf(noise), step, settings)) {
                        std::vector<std::uint8_t> plain;
                        for (int y = 0; y < height; y += step)
                            for (int x = 0; x < width; x += step)
                                plain.push_back(isChosen(settings, range, noise.at<cv::Vec3b>(y, x)) ? 255 : 0);
                        QVERIFY2(mask.pixels == plain, (std::string(hwy::TargetName(target)) + ' ' + text).c_str());
                        ++range;
                    }
                }
            }
        }
    }

    void componentsEqualOpenCvs()
    {
        for (int seed = 1; seed <= 60; ++seed) {
            cv::Mat noise(1 + seed * 7 % 50, 1 + seed * 13 % 90, CV_8U);
            cv::RNG(seed).fill(noise, cv::RNG::UNIFORM, 0, 100);
            const cv::Mat mask = noise < seed;
            cv::Mat labels;
            cv::Mat_<int> stats;
            cv::Mat centres;
            std::multiset<std::array<int, 4>> theirs;
            for (int label = cv::connectedComponentsWithStats(mask, labels, stats, centres) - 1; label > 0; --label)
                theirs.insert({stats(label, 0), stats(label, 1), stats(label, 2), stats(label, 3)});
            std::multiset<std::array<int, 4>> ours;
            for (const Box box : finder::componentsOf({{mask.cols, mask.rows}, {mask.datastart, mask.dataend}}))
                ours.insert({box.x, box.y, box.width, box.height});
            QVERIFY2(ours == theirs, std::to_string(seed).c_str());
        }
    }

    void joinsLeavesAndDropsSpecks()
    {
        const Image picture = soilWith(
            {400, 300}, {{20, 30, 30, 40}, {54, 30, 30, 40}, {200, 100, 4, 4}, {100, 200, 90, 1}, {360, 250, 40, 50}});
        QCOMPARE(boxesIn(picture), (std::vector<Box>{{20, 30, 64, 40}, {360, 250, 40, 50}}));
        QCOMPARE(boxesIn(picture, "plants,closing=1,median=1,smallest=1").size(), 5);
        QCOMPARE(boxesIn(picture, "plants,elongation=130"), (std::vector<Box>{{360, 250, 40, 50}}));
        QCOMPARE(findBoxes(picture, {1600, 1200}, {}).boxes.at(1), (Box{1440, 1000, 160, 200}));
        QCOMPARE(boxesIn(soilWith({2049, 99}, {{1980, 30, 69, 69}})), (std::vector<Box>{{1980, 30, 69, 69}}));
        QVERIFY(boxesIn(soilWith({300, 200}, {})).empty());
        QVERIFY(boxesIn(soilWith({1, 1}, {})).empty());
    }

    void theThresholdRisesAboveAGreenishSoil()
    {
        cv::Mat ground(200, 300, CV_8UC3, cv::Scalar(120, 115, 70));
        paint(ground, {20, 20, 50, 50}, {80, 92, 74});
        paint(ground, {200, 20, 50, 50});
        QCOMPARE(boxesIn(imageOf(ground)), (std::vector<Box>{{200, 20, 50, 50}}));
        QCOMPARE(boxesIn(imageOf(ground), "plants,soil=0").size(), 2);
        QCOMPARE(boxesIn(soilWith({90, 60}, {{0, 0, 90, 60}})), (std::vector<Box>{{0, 0, 90, 60}}));
    }

    void keepsTheLargestPastTheLimit()
    {
        const Image picture = soilWith({300, 100}, {{10, 10, 20, 20}, {60, 10, 50, 50}, {150, 10, 30, 30}});
        const Finding finding = findBoxes(picture, picture.size, parseFinder("plants,boxes=2"));
        QCOMPARE(finding.boxes, (std::vector<Box>{{60, 10, 50, 50}, {150, 10, 30, 30}}));
        QCOMPARE(finding.leftOut, 1);
    }

    void nestedBoxesKeepTheirOwnCornersAndShares()
    {
        const std::vector<Box> boxes =
            boxesIn(soilWith({200, 200}, {{0, 0, 21, 20}, {80, 0, 20, 100}, {0, 80, 100, 20}}));
        QCOMPARE(boxes, (std::vector<Box>{{0, 0, 100, 100}, {1, 0, 20, 20}}));
        const std::vector<double> shares = sharesOfPhoto(boxes, {200, 200});
        QCOMPARE(shares[0], 0.24);
        QCOMPARE(shares[1], 0.01);
    }

    void findsEachSignOnce()
    {
        cv::Mat scene(200, 400, CV_8UC3, cv::Scalar::all(128));
        cv::circle(scene, {100, 100}, 25, {200, 30, 40}, 7);
        cv::circle(scene, {140, 100}, 9, {20, 70, 190}, cv::FILLED);
        paint(scene, {300, 20, 12, 150}, {200, 30, 40});
        const std::vector<Box> boxes = boxesIn(imageOf(scene), "signs");
        QCOMPARE(boxes.size(), 2);
        QVERIFY(overlapOf(boxes[0], {72, 72, 57, 57}) > 0.9);
        QVERIFY(overlapOf(boxes[1], {131, 91, 19, 19}) > 0.7);
        cv::circle(scene, {100, 156}, 25, {200, 30, 40}, 7);
        QVERIFY(overlapOf(boxesIn(imageOf(scene), "signs").at(2), {72, 128, 57, 57}) > 0.9);
    }

    void masksRealVegetation()
    {
        REQUIRE_SHARED_DATA();
        double both = 0;
        double either = 0;
        for (const auto& file : std::filesystem::directory_iterator(sharedData() / "crop-weed-masks/images")) {
            const Image photo = pictureAt(file);
            const Image truth = pictureAt(sharedData() / "crop-weed-masks/masks" / file.path().stem().concat(".png"));
            Mask mask;
            findBoxes(photo, photo.size, {}, &mask);
            const Image found = pictureOf(mask, photo.size);
            for (std::size_t i = 0; i < truth.pixels.size(); i += 3) {
                const bool isPlant = truth.pixels[i] + truth.pixels[i + 1] + truth.pixels[i + 2] > 0;
                both += isPlant && found.pixels[i] != 0 ? 1 : 0;
                either += isPlant || found.pixels[i] != 0 ? 1 : 0;
            }
        }
        qInfo("intersection over union: %.3f", both / either);
        QVERIFY(both / either >= 0.75);
    }

    void findsRealRedSigns()
    {
        REQUIRE_SHARED_DATA();
        std::ifstream table(sharedData() / "gtsdb-scenes/boxes.csv");
        int red = 0;
        int found = 0;
        int candidates = 0;
        std::set<QString> scenes;
        for (std::string line; std::getline(table, line);) {
            const QStringList cells = QString::fromStdString(line).split(',');
            // Classes 6 and 12 are white and yellow; from 32 on they are white or blue.
            if (const int kind = cells[5].toInt(); cells[0] == "file" || kind == 6 || kind == 12 || kind >= 32)
                continue;
            const Box sign{cells[1].toInt(), cells[2].toInt(), cells[3].toInt() - cells[1].toInt() + 1,
                           cells[4].toInt() - cells[2].toInt() + 1};
            const std::vector<Box> boxes =
                boxesIn(pictureAt(sharedData() / "gtsdb-scenes" / cells[0].toStdString()), "signs");
            ++red;
            found += std::ranges::any_of(boxes, [&](Box box) { return overlapOf(box, sign) >= 0.5; }) ? 1 : 0;
            candidates += scenes.insert(cells[0]).second ? static_cast<int>(boxes.size()) : 0;
        }
        qInfo("%d of %d red signs, among %d boxes in %zu scenes", found, red, candidates, scenes.size());
        QCOMPARE(red, 13);
        QVERIFY(found >= 9);
    }
};

QTEST_GUILESS_MAIN(TestFinder)
#include "tst_finder.moc"
