#include "engine/bench/check.h"
#include "engine/bench/noise.h"
#include "engine/fpga/fpga_engine.h"
#include "engine/fpga/simulator.h"
#include "engine/fpga/uio_bus.h"
#include "engine/imaging/photo_finder.h"
#include "engine/reference/reference_engine.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_graph.h"

#include <fmt/core.h>
#include <unistd.h>

#include <random>

using namespace weedscope;
using namespace weedscope::fpga;
using namespace weedscope::test;

namespace {

const bool isFullTest = qEnvironmentVariableIsSet("WEEDSCOPE_FULL_TEST");

std::shared_ptr<DriverPool> simulated(const Preset& preset, const MemoryTiming& timing)
{
    return std::make_shared<DriverPool>([&preset, timing] { return preset.simulate(timing); }, 2);
}

/// Empty if every stored layer equals the reference, alone and in a batch.
std::string differenceOf(Engine& engine, const Graph& graph, std::span<const std::uint8_t> pixels)
{
    Check check(graph);
    check.add(engine, graph, pixels, std::vector<std::string>(pixels.size() / graph.input.size(), "a picture"));
    return check.difference ? check.verdict() + describe(graph) : "";
}

/// Graphs of a chosen shape, with random weights and stages that keep their values spread.
class Builder {
public:
    explicit Builder(Shape input) { graph.input = input; }

    Layer& add(Operation operation, Window window, int channels)
    {
        const int inChannels = tensorShapes(graph).back().channels;
        Layer layer;
        layer.name = fmt::format("layer{}", graph.layers.size() + 1);
        layer.operation = operation;
        layer.inputs = {static_cast<int>(graph.layers.size())};
        layer.window = window;
        layer.stage = OutputStage::identity(channels);
        if (layer.isConvolution()) {
            const bool binary = operation == Operation::BinaryConvolution;
            layer.weights.resize(static_cast<std::size_t>(window.height) * window.width * inChannels * channels);
            std::ranges::generate(layer.weights,
                                  [&] { return static_cast<std::int8_t>(m_random() % 2 == 0 ? -1 : 1); });
            layer.thresholds.assign(binary ? inChannels : 0, 128);
            layer.stage.scale.assign(channels,
                                     static_cast<std::int16_t>((binary ? 8192 : 64) / std::sqrt(layer.fanIn())));
            layer.stage.offset.assign(channels, 128 << 8);
            layer.stage.shift = 8;
        }
        return graph.layers.emplace_back(std::move(layer));
    }

    Graph finish(int classes = 3)
    {
        const Shape last = tensorShapes(graph).back();
        add(Operation::Int8Convolution, {last.height, last.width}, classes).stage.shift = 0;
        return graph;
    }

    Graph graph;

private:
    std::mt19937 m_random{7};
};

/// Passes all on to a simulator, and counts or spoils it on the way.
class TappedBus : public Bus {
public:
    std::uint32_t readRegister(std::uint32_t offset) override
    {
        return offset == 0 && isForeign ? 0 : m_bus->readRegister(offset);
    }
    void writeRegister(std::uint32_t offset, std::uint32_t value) override { m_bus->writeRegister(offset, value); }
    [[nodiscard]] std::uint32_t memoryAddress() const override { return isMisplaced ? 0 : m_bus->memoryAddress(); }
    [[nodiscard]] std::size_t memoryBytes() const override { return bytes; }
    void writeMemory(std::size_t offset, std::span<const std::uint8_t> data) override
    {
        m_bus->writeMemory(offset, data);
    }
    void readMemory(std::size_t offset, std::span<std::uint8_t> data) override { m_bus->readMemory(offset, data); }
    bool waitForInterrupt(std::int64_t cycles) override { return m_bus->waitForInterrupt(cycles) && !isUnwired; }

    bool isForeign = false;
    bool isMisplaced = false;
    bool isUnwired = false;
    std::size_t bytes = 1 << 24;

private:
    std::unique_ptr<Bus> m_bus = presets()[0].simulate({});
};

} // namespace

class TestFpga : public QObject {
    Q_OBJECT

    Graph m_bundled = loadModel(bundledModelFile()).model.graph;

    static void addPresets()
    {
        QTest::addColumn<int>("preset");
        for (int preset = 0; preset < std::ssize(presets()); ++preset)
            QTest::newRow(presets()[preset].id) << preset;
    }

private Q_SLOTS:
    void randomGraphsEqualTheReferenceUnderStalls_data() { addPresets(); }
    void randomGraphsEqualTheReferenceUnderStalls()
    {
        const QFETCH(int, preset);
        const unsigned graphs = isFullTest ? 600 : 60;
        unsigned refused = 0;
        for (unsigned seed = 1000 * preset; seed < 1000 * preset + graphs; ++seed) {
            const Graph graph = randomModel(seed).graph;
            const MemoryTiming timing{static_cast<int>(1 + seed % 5 * 9), static_cast<int>(seed % 2 * 4),
                                      static_cast<int>(seed % 3 * 15), seed};
            std::unique_ptr<Engine> engine;
            if (errorOf([&] {
                    engine = makeFpgaEngine(graph, simulated(presets()[preset], timing), {});
                }).starts_with("the FPGA cannot hold")) {
                ++refused;
                continue;
            }
            const std::vector<std::uint8_t> pixels = testPictures(graph.input);
            const std::string difference =
                differenceOf(*engine, graph, std::span(pixels).subspan(graph.input.size(), 2 * graph.input.size()));
            QVERIFY2(difference.empty(), fmt::format("seed {}: {}", seed, difference).c_str());
        }
        QVERIFY2(refused < graphs / 8, fmt::format("{} were refused", refused).c_str());
    }

    void bundledModelEqualsTheReferenceUnderStalls_data() { addPresets(); }
    void bundledModelEqualsTheReferenceUnderStalls()
    {
        const QFETCH(int, preset);
        if (presets()[preset].id == std::string_view("ecp5-85")) {
            VERIFY_CONTAINS(errorOf([&] { makeFpgaEngine(m_bundled, simulated(presets()[preset], {}), {}); }),
                            "the FPGA cannot hold");
            return;
        }
        const auto engine = makeFpgaEngine(m_bundled, simulated(presets()[preset], {.stallPercent = 20}), {});
        QCOMPARE(differenceOf(*engine, m_bundled, noisePictures(m_bundled.input, 1)), "");
    }

    void photosEqualTheReference()
    {
        REQUIRE_SHARED_DATA();
        std::vector<std::uint8_t> pixels;
        PhotoFinder finder({sharedData() / "deepweeds/test"});
        for (int number = 0; const std::optional<FoundPhoto> found = finder.next(); ++number)
            if (isFullTest || number % 200 == 0)
                std::ranges::copy(loadPhoto(std::get<std::filesystem::path>(*found),
                                            Size{m_bundled.input.width, m_bundled.input.height})
                                      .image.pixels,
                                  std::back_inserter(pixels));
        QVERIFY(!pixels.empty());
        const auto engine = makeFpgaEngine(m_bundled, simulated(presets()[0], {.stallPercent = 5}), {});
        QVERIFY(scoresOf(*engine, m_bundled, pixels) == scoresOf(*makeReferenceEngine(m_bundled), m_bundled, pixels));
    }

    void bundledModelTakesAtMost100000Cycles()
    {
        const auto engine = openFpgaEngine("fpga-sim", m_bundled);
        const Profile profile = engine->profile(noisePictures(m_bundled.input, 1));
        QVERIFY2(profile.cycles <= 100'000, std::to_string(profile.cycles).c_str());
        // Its 3x3 binary layer of 256 channels: 8 passes of 64 pixels of 18 steps, at 100 MHz.
        QVERIFY(profile.layerMs[10] * 100'000 > 8 * 64 * 18 && profile.layerMs[10] * 100'000 < 1.2 * 8 * 64 * 18);
        QCOMPARE(engine->device().timeOrigin, Origin::Simulated);
    }

    void linesOfSignsAreWrittenOverAndWeightsOutgrowTheRing()
    {
        // 22 KiB of signs for a buffer of 16, and then a dense layer of 600 rows for a ring of 512.
        Builder builder({110, 100, 3});
        builder.add(Operation::BinaryConvolution, {3, 2, 2, 4, 2, 1, 2, 2}, 33);
        builder.add(Operation::MaxPool, {4, 2, 3, 2}, 33);
        const Graph graph = builder.finish();
        for (const int stallPercent : {0, 30})
            QCOMPARE(differenceOf(*makeFpgaEngine(graph, simulated(presets()[0], {.stallPercent = stallPercent}), {}),
                                  graph, noisePictures(graph.input, 1)),
                     "");
    }

    void aProgramThatFitsStaysOnTheChip()
    {
        Builder builder({16, 16, 3});
        const Graph graph = builder.finish(32);
        const auto engine = makeFpgaEngine(graph, simulated(presets()[0], {}), {});
        const std::vector<std::uint8_t> picture = noisePictures(graph.input, 1);
        const Profile first = engine->profile(picture);
        const Profile second = engine->profile(picture);
        QCOMPARE(second.scores, referenceTensors(graph, picture).back());
        QVERIFY(second.cycles < first.cycles / 10);
    }

    void simulatedCyclesDoNotDependOnWhatRanBefore()
    {
        const Graph graph = Builder({16, 16, 3}).finish(32);
        const auto engine = openFpgaEngine("fpga-sim", graph);
        const std::int64_t first = engine->profile(noisePictures(graph.input, 1)).cycles;
        QCOMPARE(engine->profile(noisePictures(graph.input, 8)).cycles, 8 * first);
    }

    void aLargeTensorFindsPongEmpty()
    {
        // By turns, the third would be in pong, and leave the fourth no room.
        Builder builder({32, 32, 3});
        for (const int channels : {4, 20, 40, 100})
            builder.add(Operation::Int8Convolution, {}, channels);
        builder.add(Operation::MaxPool, {8, 8, 8, 8}, 100);
        const Graph graph = builder.finish();
        QCOMPARE(differenceOf(*openFpgaEngine("fpga-sim", graph), graph, noisePictures(graph.input, 1)), "");
    }

    void twoModelsShareACircuit()
    {
        const std::shared_ptr<DriverPool> board = simulated(presets()[0], {});
        const std::array graphs = {randomModel(1).graph, randomModel(2).graph};
        const std::array engines = {makeFpgaEngine(graphs[0], board, {}), makeFpgaEngine(graphs[1], board, {})};
        for (const int which : {0, 1, 1, 0}) {
            const std::vector<std::uint8_t> picture = noisePictures(graphs[which].input, 1);
            QCOMPARE(scoresOf(*engines[which], graphs[which], picture),
                     referenceTensors(graphs[which], picture).back());
        }
    }

    void whatItCannotHoldIsRefusedWithTheLayerAndTheLimit()
    {
        const auto refusalOf = [](Builder& builder) {
            return errorOf([&] { openFpgaEngine("fpga-sim", builder.finish()); });
        };
        Builder picture({224, 224, 3});
        VERIFY_CONTAINS(refusalOf(picture),
                        "'layer1': it needs 150528 bytes of feature memory for the picture, and the limit is 65536");
        Builder output({100, 100, 3});
        output.add(Operation::Int8Convolution, {}, 16);
        VERIFY_CONTAINS(
            refusalOf(output),
            "'layer1': it needs 160000 bytes of free feature memory for its output, and the limit is 131072");
        Builder weights({4, 4, 3});
        weights.add(Operation::Int8Convolution, {}, 700);
        weights.add(Operation::Int8Convolution, {3, 3}, 1);
        VERIFY_CONTAINS(refusalOf(weights), "'layer2': it needs 573 rows of weights at once, and the limit is 511");
        Builder steps({1, 1, 3});
        steps.add(Operation::Int8Convolution, {}, 100);
        steps.add(Operation::Int8Convolution, {1, 3400, 1, 1, 0, 3399}, 1);
        VERIFY_CONTAINS(errorOf([&] { openFpgaEngine("fpga-sim:de1-soc", steps.graph); }),
                        "'layer2': it needs 68000 steps");
        Builder lines({100, 100, 3});
        lines.add(Operation::BinaryConvolution, {90, 1}, 1);
        VERIFY_CONTAINS(refusalOf(lines), "'layer1': it needs 18000 bytes of line buffer, and the limit is 16256");
    }

    void faultsOfABoardAreNamed()
    {
        const Graph graph = randomModel(1).graph;
        const auto faultWith = [&](const std::function<void(TappedBus&)>& spoil) {
            const auto makeBus = [&] {
                auto bus = std::make_unique<TappedBus>();
                spoil(*bus);
                return bus;
            };
            return errorOf([&] {
                scoresOf(*makeFpgaEngine(graph, std::make_shared<DriverPool>(makeBus, 1), {}), graph,
                         noisePictures(graph.input, 1));
            });
        };
        QCOMPARE(faultWith([](TappedBus& /*bus*/) {}), "no error");
        VERIFY_CONTAINS(faultWith([](TappedBus& bus) { bus.isForeign = true; }), "load the bitstream of this version");
        VERIFY_CONTAINS(faultWith([](TappedBus& bus) { bus.isUnwired = true; }), "its interrupt did not come");
        VERIFY_CONTAINS(faultWith([](TappedBus& bus) { bus.bytes = 512; }),
                        "of shared memory up to here, and the limit is 512");
        VERIFY_CONTAINS(faultWith([](TappedBus& bus) { bus.isMisplaced = true; }), "an error from the memory bus");
    }

    void uioRegionsAreFoundAndMapped()
    {
        const Scratch root;
        VERIFY_CONTAINS(errorOf([&] { findUioDevice(root.path("sys")); }), "there is no UIO device");
        root.write("sys/class/uio/uio0/name", "fabric\n");
        root.write("sys/class/uio/uio1/name", "weedscope@43c00000\n");
        VERIFY_CONTAINS(errorOf([&] { findUioDevice(root.path("sys")); }), "map0: cannot be read");
        for (const auto& [map, address] : {std::pair("map0", "0x43c00000\n"), {"map1", "0x1e000000\n"}})
            for (const auto& [name, value] :
                 {std::pair("addr", address), {"size", "0x00001000\n"}, {"offset", "0x0\n"}})
                root.write(fmt::format("sys/class/uio/uio1/maps/{}/{}", map, name), value);
        // A file has its second region a page in, as UIO has.
        const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
        const std::filesystem::path file = root.write("dev/uio1", std::string(2 * page, '.'));
        const UioDevice device = findUioDevice(root.path("sys"));
        const std::unique_ptr<Bus> bus = openUioBus(device);
        QCOMPARE(bus->memoryAddress(), 0x1e000000U);
        bus->writeRegister(8, 0x64636261);
        bus->writeMemory(16, std::array<std::uint8_t, 5>{'w', 'e', 'e', 'd', 's'});
        QCOMPARE(readFile(file, mebibyte).substr(7, 6), ".abcd.");
        QCOMPARE(readFile(file, mebibyte).substr(page + 15, 6), ".weeds");
        std::array<std::uint8_t, 5> back{};
        bus->readMemory(16, back);
        QCOMPARE(std::string(back.begin(), back.end()), "weeds");
        VERIFY_CONTAINS(errorOf([&] { openUioBus(device); }), "another program is using the FPGA");
    }
};

QTEST_APPLESS_MAIN(TestFpga)
#include "tst_fpga.moc"
