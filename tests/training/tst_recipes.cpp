#include "engine/training/batches.h"
#include "engine/training/calibrating.h"
#include "engine/training/split.h"
#include "tests/support/fixtures.h"

#include <numeric>
#include <random>

using namespace weedscope;
using namespace weedscope::test;
using namespace weedscope::training;

namespace {

const std::filesystem::path library = WEEDSCOPE_PROGRAM_DIR "/../share/weedscope/architectures";

Architecture bundled(const std::string& name, int side, int classes)
{
    return parseArchitecture(amended(readDescription(library / (name + ".json"), library), side, ""), classes);
}

} // namespace

class TestRecipes : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thePapersNetworksHaveTheirPublishedSizes()
    {
        for (const auto& [name, parameters, millions] :
             {std::tuple("vgg16", 33'642'569, 332), std::tuple("densenet-128-32", 7'727'065, 2898),
              std::tuple("wrn-28-10", 36'478'553, 5243)}) {
            for (const char* form : {"", "-binary"}) {
                const Architecture architecture = bundled(std::string(name) + form, 32, 9);
                QCOMPARE(architecture.parameters(), parameters);
                QCOMPARE(std::lround(architecture.multiplyAdds() / 1e6), millions);
                QCOMPARE(architecture.isFloat, *form == 0);
                QVERIFY(bundled(std::string(name) + form, 224, 9).multiplyAdds() > 40 * architecture.multiplyAdds());
            }
        }
        std::int64_t weights = 0;
        for (const LayerPlan& layer : bundled("cifar100", 0, 100).layers)
            weights += layer.hasWeights() ? layer.fanIn() * layer.output.channels : 0;
        QCOMPARE(std::lround(weights / 1048576.0), 13);
    }

    void aFaultyArchitectureIsRefusedWithItsPlace()
    {
        const auto refusal = [](const std::string& text) { return errorOf([&] { parseArchitecture(text, 3); }); };
        VERIFY_CONTAINS(refusal(R"({"layers": [{"name": "one", "chanels": 3}]})"),
                        "layer 'one': 'chanels' has no meaning here");
        VERIFY_CONTAINS(refusal(R"({"layers": [{"add": "nothing"}]})"), "no earlier layer is named 'nothing'");
        VERIFY_CONTAINS(refusal(R"({"layers": [{"channels": 2.5}]})"), "'channels' must be a whole number");
        VERIFY_CONTAINS(refusal(R"({"layers": [{"channels": 4}]})"), "the last layer must be dense");
        VERIFY_CONTAINS(refusal(R"({"layers": [{"repeat": 2000, "layers": [{"repeat": 2000, "layers": [{}]}]}]})"),
                        "more than 2048 layers");
        VERIFY_CONTAINS(refusal(R"({"layers": [{}, {"op": "dense", "channels": 65000}, {"op": "dense"}]})"),
                        "the limits are");
        VERIFY_CONTAINS(refusal(std::string(100, '[')), "nested more than");
        const Scratch scratch;
        scratch.write("a.json", R"({"like": "b"})");
        scratch.write("b.json", R"({"like": "a"})");
        VERIFY_CONTAINS(errorOf([&] { readDescription(scratch.path("a.json"), library); }), "\"like\" itself");
    }

    void momentsAndCopiesStayOnOneSide()
    {
        for (std::uint32_t seed = 0; seed < 20; ++seed) {
            std::mt19937 random(seed);
            std::vector<Origin> photos;
            std::int64_t time = 0;
            for (int burst = 0; burst < 200; ++burst) {
                time += 600;
                const int label = static_cast<int>(random() % 4);
                for (auto count = 1 + random() % 9; count > 0; --count)
                    photos.push_back({label, std::to_string(photos.size()), time += 1 + random() % momentSeconds});
                photos.insert(photos.end(), 2, {label, "copy " + std::to_string(burst), {}});
            }
            std::shuffle(photos.begin(), photos.end(), random);
            for (const Grouping grouping : {Grouping::Moments, Grouping::Hours}) {
                const Split split = splitForValidation(photos, grouping, 0.1, seed);
                QCOMPARE(split.training.size() + split.validation.size(), photos.size());
                QVERIFY(split.cutClasses.empty() && split.validation.size() > photos.size() / 14 &&
                        split.validation.size() < photos.size() / 7);
                const auto leaks = [&](const Origin& a, const Origin& b) {
                    if (!a.taken || !b.taken)
                        return a.hash == b.hash;
                    return grouping == Grouping::Hours ? *a.taken / 3600 == *b.taken / 3600
                                                       : std::abs(*a.taken - *b.taken) <= momentSeconds;
                };
                for (const std::size_t aside : split.validation)
                    QVERIFY(std::ranges::none_of(split.training,
                                                 [&](std::size_t kept) { return leaks(photos[aside], photos[kept]); }));
            }
        }
    }

    void aClassTakenInOneGoGivesItsLastPhotos()
    {
        std::vector<Origin> photos;
        photos.reserve(40);
        for (int i = 0; i < 40; ++i)
            photos.push_back({i / 20, std::to_string(i), i < 20 ? i : 100 * i});
        const Split split = splitForValidation(photos, Grouping::Moments, 0.1, 1);
        QCOMPARE(split.cutClasses, std::vector{0});
        QVERIFY(split.validation.size() == 4 && split.validation[0] == 18 && split.validation[1] == 19);
    }

    void timesAreFoundInNames()
    {
        for (const char* name : {"20170102-030405-1.jpg", "IMG_20170102_030405.jpg", "PXL_20170102_030405123.jpg",
                                 "2017-01-02 03.04.05.png"})
            QCOMPARE(timeInName(name), 1'483'326'245);
        QVERIFY(!timeInName("IMG_0042.jpg") && !timeInName("20179902-030405.jpg"));
    }

    void batchesLiftRareClassesAndHoldStrangers()
    {
        PhotoSet photos{64, std::vector<std::uint8_t>(1010UL * 64 * 64 * 3, 90), std::vector<int>(1010)};
        std::fill_n(photos.labels.begin(), 10, 1);
        std::vector<std::size_t> all(1010);
        std::iota(all.begin(), all.end(), 0);
        const PhotoSet none;
        const Batches batches(photos, all, none, bundled("deepweeds-accurate", 64, 2), 1);
        const std::vector<std::size_t> order = batches.orderOf(1);
        QCOMPARE(std::ranges::count_if(order, [](std::size_t index) { return index < 10; }), 250);

        std::int64_t strangers = 0;
        for (std::int64_t step = 0; step < batches.perEpoch(); ++step) {
            const Batch batch = batches.make(order, 1, step, 48);
            QVERIFY(batch.pixels == batches.make(order, 1, step, 48).pixels);
            for (std::size_t image = 0; image < batch.labels.size(); ++image) {
                const float total = batch.targets[2 * image] + batch.targets[2 * image + 1];
                QVERIFY(total == 0 ? batch.labels[image] == -1 : std::abs(total - 1) < 1e-5);
                strangers += total == 0 ? 1 : 0;
            }
        }
        QVERIFY2(strangers > 25 && strangers < 80, std::to_string(strangers).c_str());
    }

    void calibrationMatchesConfidenceToAccuracy()
    {
        std::vector<std::int32_t> scores;
        std::vector<int> labels;
        for (int i = 0; i < 1000; ++i) {
            scores.insert(scores.end(), {300, 0});
            labels.push_back(i % 5 == 0 ? 1 : 0);
        }
        const auto confidence = [&](std::size_t photos) {
            return predict(std::span(scores).first(2), calibrated({0.01}, std::span(scores).subspan(2, 2 * photos),
                                                                  std::span(labels).subspan(1, photos)))
                .confidence;
        };
        QVERIFY(std::abs(confidence(995) - 0.8) < 0.005);
        // Four of four are no certainty.
        QVERIFY(std::abs(confidence(4) - 5.0 / 6) < 0.005);
    }
};

QTEST_GUILESS_MAIN(TestRecipes)
#include "tst_recipes.moc"
