#include "engine/bench/check.h"
#include "engine/bench/noise.h"
#include "engine/bench/published.h"
#include "engine/bench/trial.h"
#include "engine/core/progress.h"
#include "engine/cpu/cpu_engine.h"
#include "engine/reference/reference_engine.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_graph.h"

using namespace weedscope;
using namespace weedscope::test;

namespace {

/// The reference, with a fault where one is asked for.
class FaultyEngine : public Engine {
public:
    explicit FaultyEngine(const Graph& graph) : m_engine(makeReferenceEngine(graph)) {}

    [[nodiscard]] Device device() const override { return {"faulty"}; }
    Profile profile(std::span<const std::uint8_t> pixels) override { return m_engine->profile(pixels); }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        if (calls++ >= answersUntil)
            return;
        m_engine->classify(pixels, scores);
        scores.back() += lastScoreError;
    }

    Tensors trace(std::span<const std::uint8_t> picture) override
    {
        Tensors tensors = m_engine->trace(picture);
        spoil(tensors);
        return tensors;
    }

    std::function<void(Tensors&)> spoil = [](Tensors& /*tensors*/) {};
    int lastScoreError = 0;
    int answersUntil = INT_MAX;
    int calls = 0;

private:
    std::unique_ptr<Engine> m_engine;
};

/// Gives these watts, one for each piece of work: idle first.
class ScriptedMeter : public Meter {
public:
    explicit ScriptedMeter(std::vector<std::optional<double>> watts) : m_watts(std::move(watts)) {}

    [[nodiscard]] MeterListing listing() const override { return {"script", "Script", "board", {}}; }

    Sampled during(const std::function<void()>& work) override
    {
        work();
        const std::optional<double> watts = m_watts.at(m_next++);
        return {{{0, watts, 1000.0 * m_next}}, watts, watts ? "" : "unplugged"};
    }

private:
    std::vector<std::optional<double>> m_watts;
    int m_next = 0;
};

Measurement measure(Engine& engine, const Graph& graph, ScriptedMeter meter, Samples* samples = nullptr)
{
    const TrialPictures pictures(graph, noisePictures(graph.input, 2));
    Measurement measurement;
    measurement.batch = 3;
    const Samples taken = Trial(engine, graph, pictures, meter, {0.03, 3}).measure(measurement);
    if (samples != nullptr)
        *samples = taken;
    return measurement;
}

bool near(double found, double expected)
{
    return std::abs(found / expected - 1) < 0.001;
}

} // namespace

class TestBench : public QObject {
    Q_OBJECT

    Graph m_small = randomModel(3).graph;

private Q_SLOTS:
    void intervalsAreStudents()
    {
        QVERIFY(!meanOf(std::array{5.0}).margin);
        // Each has a standard error of 1, so its margin is the tabled value of t.
        QVERIFY(near(*meanOf(std::array{1.0, 3.0}).margin, 12.706));
        for (const auto& [count, t] : {std::pair(8, 2.365), {10, 2.262}, {30, 2.045}, {100, 1.984}}) {
            std::vector<double> values(count, std::sqrt(count - 1));
            std::fill_n(values.begin(), count / 2, -values[0]);
            QVERIFY(near(*meanOf(values).margin, t));
        }
    }

    void quantilesAreByRank()
    {
        std::vector<double> values(200);
        std::iota(values.begin(), values.end(), 1);
        QCOMPARE(quantileOf(values, 0), 1);
        QCOMPARE(quantileOf(values, 0.5), 100);
        QCOMPARE(quantileOf(values, 0.99), 198);
        QCOMPARE(quantileOf(values, 1), 200);
    }

    void derivedFigures()
    {
        Measurement row;
        row.multiplyAdds = 250'000'000;
        row.imagesPerSecond = {2000, 60};
        QCOMPARE(row.gops(), Estimate({1000, 30}));
        QVERIFY(!row.joulesPerImage() && !row.gopsPerWatt());
        row.power.watts = {10, 0.4};
        QVERIFY(near(row.joulesPerImage()->value, 0.005) && near(*row.joulesPerImage()->margin, 0.00025));
        QVERIFY(near(row.gopsPerWatt()->value, 100));
    }

    void trialKeepsEverySampleAndTheMetersFigures()
    {
        Samples samples;
        const Measurement row = measure(*makeCpuEngine(m_small), m_small, ScriptedMeter({4, 9, 10, 11}), &samples);
        QCOMPARE(samples.size(), 3U);
        std::vector<double> all;
        for (const std::vector<double>& repeat : samples)
            all.insert(all.end(), repeat.begin(), repeat.end());
        std::ranges::sort(all);
        QCOMPARE(row.samples, std::ssize(all));
        QCOMPARE(row.msPerImage.value, quantileOf(all, 0.5) / 3);
        QCOMPARE(row.p99Ms->value, quantileOf(all, 0.99) / 3);
        QCOMPARE(row.quantilesMs.back(), all.back() / 3);
        QCOMPARE(row.layers.size(), m_small.layers.size());
        QCOMPARE(row.equalsReference, true);
        QVERIFY(row.power.origin == Origin::Measured && row.power.scope == "board" && row.power.idleWatts == 4);
        QVERIFY(row.power.watts->value == 10 && near(*row.power.watts->margin, 2.484));
        QCOMPARE(row.clockMhz, 3000);
    }

    void powerThatIsLostInOneRepeatIsUnavailable()
    {
        const Power power = measure(*makeCpuEngine(m_small), m_small, ScriptedMeter({4, 9, std::nullopt, 11})).power;
        QVERIFY(power.origin == Origin::Unavailable && !power.watts && power.reason == "unplugged");
    }

    void trialNoticesWrongAndMissingScores()
    {
        FaultyEngine wrong(m_small);
        wrong.lastScoreError = 1;
        QCOMPARE(measure(wrong, m_small, ScriptedMeter({1, 1, 1, 1})).equalsReference, false);
        FaultyEngine silent(m_small);
        silent.answersUntil = 1;
        QCOMPARE(measure(silent, m_small, ScriptedMeter({1, 1, 1, 1})).equalsReference, false);
    }

    void cpuShowsTheReferencesTensors()
    {
        for (unsigned seed = 0; seed < 60; ++seed) {
            const Graph graph = randomModel(seed).graph;
            const std::vector<std::uint8_t> picture = noisePictures(graph.input, 1);
            QVERIFY2(makeCpuEngine(graph)->trace(picture) == referenceTensors(graph, picture), describe(graph).c_str());
        }
    }

    void checkNamesTheFirstValueThatDiffers()
    {
        const Graph graph = loadModel(bundledModelFile()).model.graph;
        FaultyEngine engine(graph);
        engine.spoil = [](Tensors& tensors) {
            tensors[2].clear();
            tensors[3][(5 * 32 + 7) * 64 + 9] += 300;
            tensors[3].back() += 1;
            tensors[4][0] += 1;
        };
        Check check(graph);
        check.addMadeUpPictures(engine, graph);
        VERIFY_CONTAINS(check.verdict(), "in the layer '" + graph.layers[2].name + "', at row 5, column 7, channel 9");
        QCOMPARE(check.difference->found - check.difference->expected, 300);
        std::string states;
        for (const Check::LayerCount& layer : std::span(check.layers).first(4))
            states += std::string(check.stateOf(layer)) + ";";
        QCOMPARE(states, "equal;fused;differs;not reached;");
    }

    void checkNoticesAFaultThatOnlyABatchHas()
    {
        FaultyEngine engine(m_small);
        engine.lastScoreError = 1;
        Check check(m_small);
        check.addMadeUpPictures(engine, m_small);
        VERIFY_CONTAINS(check.verdict(), "for a black picture, in a batch but not alone");
    }

    void publishedFiguresSaySo()
    {
        const Measurements rows = publishedMeasurements();
        QCOMPARE(rows.size(), 27U);
        for (const Measurement& row : rows)
            QVERIFY(row.timeOrigin == Origin::Published && row.power.origin == Origin::Published);
    }
};

QTEST_APPLESS_MAIN(TestBench)
#include "tst_bench.moc"
