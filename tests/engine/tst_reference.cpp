// The reference is the specification, so its expected values are worked out from docs/model-format.md.
#include "engine/metrics/confusion.h"
#include "engine/model/prediction.h"
#include "engine/reference/reference_engine.h"

#include <QTest>

using namespace weedscope;
using Values = std::vector<std::int32_t>;

namespace {

Layer layerOf(Operation operation, int channels, Window window = {})
{
    Layer layer;
    layer.operation = operation;
    layer.inputs = {0};
    layer.window = window;
    layer.stage = OutputStage::identity(channels);
    return layer;
}

// Runs on two pixels side by side: (10, 20, 30) and (40, 50, 255).
Values run(const std::vector<Layer>& layers)
{
    const std::vector<std::uint8_t> pixels = {10, 20, 30, 40, 50, 255};
    return referenceTensors({{1, 2, 3}, layers}, pixels).back();
}

// A layer's bytes, where as the last layer it would give unsaturated scores.
Values bytesOf(const Layer& layer)
{
    Layer copy = layerOf(Operation::Concatenation, layer.outChannels());
    copy.inputs = {1};
    return run({layer, copy});
}

} // namespace

class TestReference : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void int8ConvolutionPadsWithItsValue()
    {
        Layer layer = layerOf(Operation::Int8Convolution, 1, {.width = 2, .padLeft = 1});
        layer.padValue = 100;
        layer.weights = {1, 0, 0, 2, -1, -128};
        QCOMPARE(run({layer}), (Values{100 + 20 - 20 - 128 * 30, 10 + 80 - 50 - 128 * 255}));
    }

    void binaryConvolutionTakesTiesAndBordersAsPlusOne()
    {
        Layer layer = layerOf(Operation::BinaryConvolution, 1, {.width = 2, .padRight = 1});
        layer.thresholds = {10, 21, 255}; // The pixels read as (+, -, -) and (+, +, +).
        layer.weights = {1, 1, -1, -1, -1, -1};
        QCOMPARE(run({layer}), (Values{(1 - 1 + 1) - 3, (1 + 1 - 1) - 3}));
    }

    void poolsKeepChannelsApart()
    {
        QCOMPARE(run({layerOf(Operation::MaxPool, 3, {.width = 3, .padRight = 1})}), (Values{40, 50, 255}));
        Layer sum = layerOf(Operation::SumPool, 3, {.width = 3, .padRight = 1});
        sum.padValue = 1;
        QCOMPARE(run({sum}), (Values{51, 71, 286}));
    }

    void strideSkipsPixels() { QCOMPARE(run({layerOf(Operation::MaxPool, 3, {.strideX = 2})}), (Values{10, 20, 30})); }

    void concatenationJoinsChannelsInOrder()
    {
        Layer red = layerOf(Operation::Int8Convolution, 1);
        red.weights = {2, 0, 0};
        Layer joined = layerOf(Operation::Concatenation, 4);
        joined.inputs = {1, 0};
        QCOMPARE(run({red, joined}), (Values{20, 10, 20, 30, 80, 40, 50, 255}));
    }

    void stageRoundsDownSaturatesAndLooksUp()
    {
        Layer layer = layerOf(Operation::Concatenation, 3);
        layer.shortcut = 0;
        layer.stage = {.scale = {-3, 1, 4},
                       .shortcutScale = {0, 2, 0},
                       .bias = {1, 1, 0},
                       .offset = {1, 0, 0},
                       .leakShift = 2,
                       .shift = 1,
                       .table = {}};
        // Red: -29 leaks to -8, and -7 halves to -4; -119 leaks to -30, and -29 halves to -15.
        QCOMPARE(run({layer}), (Values{-4, 30, 60, -15, 75, 510}));
        QCOMPARE(bytesOf(layer), (Values{0, 30, 60, 0, 75, 255}));
        for (int byte = 255; byte >= 0; --byte)
            layer.stage.table.push_back(byte);
        QCOMPARE(bytesOf(layer), (Values{255, 225, 195, 255, 180, 0}));
    }

    void predictionTakesTheFirstOfATieAndSurvivesHugeScores()
    {
        QCOMPARE(predict(Values{0, 5, 5}, {100}).label, 1);
        QCOMPARE(predict(Values{0, 5, 5}, {100}).confidence, 0.5);
        QCOMPARE(predict(Values{INT32_MIN, INT32_MAX}, {1}).confidence, 1.0);
        QCOMPARE(predict(Values{2, 0}, {std::log(3) / 2}).confidence, 0.75);
        // A stranger's score takes its share, and never the label.
        QCOMPARE(predict(Values{0, 2}, {std::log(3) / 2, 2}).confidence, 3.0 / 7);
        QCOMPARE(predict(Values{-9000, -8000}, {1, 0}).label, 1);
        QCOMPARE(predict(Values{-9000, -8000}, {1, 0}).confidence, 0.0);
    }

    void confusionHasTruthInItsRows()
    {
        Confusion confusion(3);
        for (const auto& [truth, answer] : {std::pair(0, 0), std::pair(0, 1), std::pair(0, 1), std::pair(1, 1)})
            confusion.add(truth, answer);
        QCOMPARE(confusion.counts()[0][1], 2);
        QCOMPARE(confusion.accuracy().value(), 0.5);
        QCOMPARE(confusion.recall(1).value(), 1.0);
        QCOMPARE(confusion.precision(0).value(), 1.0);
        QCOMPARE(confusion.precision(1).value(), 1.0 / 3);
        QVERIFY(!confusion.recall(2).value() && !confusion.precision(2).value());
    }
};

QTEST_APPLESS_MAIN(TestReference)
#include "tst_reference.moc"
