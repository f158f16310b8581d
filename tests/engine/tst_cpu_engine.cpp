#include "engine/bench/noise.h"
#include "engine/cpu/cpu_engine.h"
#include "engine/reference/reference_engine.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_graph.h"

#include <hwy/highway.h>
#include <hwy/targets.h>

#include <atomic>
#include <set>

using namespace weedscope;
using namespace weedscope::test;

namespace {

std::atomic<long> allocations = 0;

struct Case {
    Graph graph;
    std::vector<std::uint8_t> pixels = testPictures(graph.input);
    std::vector<std::int32_t> scores = scoresOf(*makeReferenceEngine(graph), graph, pixels);
};

} // namespace

// AddressSanitizer needs these for itself.
#ifndef __SANITIZE_ADDRESS__
[[gnu::noinline]] void* operator new(std::size_t size)
{
    ++allocations;
    return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept
{
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept
{
    std::free(memory);
}
#endif

class TestCpuEngine : public QObject {
    Q_OBJECT

    std::vector<Case> m_cases;

private Q_SLOTS:
    void initTestCase()
    {
        for (unsigned seed = 0; seed < 600; ++seed)
            m_cases.push_back({randomModel(seed).graph});
        m_cases.push_back({loadModel(bundledModelFile()).model.graph});
    }

    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void equalsTheReference_data()
    {
        QTest::addColumn<qint64>("target");
        for (std::int64_t rest = HWY_TARGETS; rest != 0; rest &= rest - 1)
            QTest::newRow(hwy::TargetName(rest & -rest)) << qint64{rest & -rest};
    }

    void equalsTheReference()
    {
        const QFETCH(qint64, target);
        if ((hwy::SupportedTargets() & target) == 0)
            QSKIP("this processor lacks the instruction set");
        hwy::SetSupportedTargetsForTest(target);
        QVERIFY2(m_targetNames.insert(cpuEngineName()).second, "the engine did not change its instruction set");
        for (std::size_t seed = 0; seed < m_cases.size(); ++seed) {
            const Case& each = m_cases[seed];
            QVERIFY2(scoresOf(*makeCpuEngine(each.graph), each.graph, each.pixels) == each.scores,
                     ("seed " + std::to_string(seed) + describe(each.graph)).c_str());
        }
    }

    void largeBatchKeepsItsOrder()
    {
        const Graph& graph = m_cases.back().graph;
        const std::unique_ptr<Engine> engine = makeCpuEngine(graph);
        const std::vector<std::uint8_t> pixels = noisePictures(graph.input, 65);
        std::vector<std::int32_t> oneByOne;
        for (std::size_t at = 0; at < pixels.size(); at += graph.input.size())
            std::ranges::copy(scoresOf(*engine, graph, std::span(pixels).subspan(at, graph.input.size())),
                              std::back_inserter(oneByOne));
        QCOMPARE(scoresOf(*engine, graph, pixels), oneByOne);
    }

    void allocatesNothingAfterTheFirstPicture()
    {
        if (allocations == 0)
            QSKIP("allocations are not counted under AddressSanitizer");
        const Graph& graph = m_cases.back().graph;
        const std::unique_ptr<Engine> engine = makeCpuEngine(graph);
        const std::vector<std::uint8_t> pixels = noisePictures(graph.input, 1);
        std::vector<std::int32_t> scores = scoresOf(*engine, graph, pixels);
        const long before = allocations;
        engine->classify(pixels, scores);
        QCOMPARE(allocations - before, 0);
    }

private:
    std::set<std::string> m_targetNames;
};

QTEST_APPLESS_MAIN(TestCpuEngine)
#include "tst_cpu_engine.moc"
