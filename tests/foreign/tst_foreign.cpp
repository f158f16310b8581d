#include "engine/model/qonnx.h"
#include "tests/ui/desk.h"
#include "ui/window/application.h"
#include "ui/window/run_chooser.h"

#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>

#include <onnx/defs/parser.h>

#include <random>

using namespace weedscope;
using namespace weedscope::test;
using namespace weedscope::ui;

namespace {

// Its classes are the mean red, green and blue, so the normalisation decides which wins.
std::string colourMeans()
{
    onnx::ModelProto proto;
    onnx::OnnxParser::Parse(proto, R"(<ir_version: 8, opset_import: ["" : 13]>
        means (float[1, 3, 8, 8] image) => (float[1, 3] logits) {
            pooled = GlobalAveragePool(image)
            logits = Flatten(pooled)
        })");
    return proto.SerializeAsString();
}

Model smallBinaryModel()
{
    Model model{{{6, 6, 3}, {}}, {"a", "b"}, {}, {}};
    const auto add = [&](Operation operation, Window window, int inputs, int outputs) {
        Layer layer;
        layer.operation = operation;
        layer.inputs = {static_cast<int>(model.graph.layers.size())};
        layer.window = window;
        layer.stage = OutputStage::identity(outputs);
        for (int i = 0; layer.isConvolution() && i < window.height * window.width * inputs * outputs; ++i)
            layer.weights.push_back(i % 3 == 0 ? -1 : 1);
        layer.thresholds.assign(operation == Operation::BinaryConvolution ? inputs : 0, 3);
        model.graph.add(layer);
    };
    add(Operation::Int8Convolution, {3, 3}, 3, 2);
    add(Operation::MaxPool, {2, 2, 2, 2}, 2, 2);
    add(Operation::BinaryConvolution, {2, 2, 1, 1, 1, 0, 0, 1}, 2, 2);
    add(Operation::BinaryConvolution, {2, 2}, 2, 2);
    return model;
}

} // namespace

class TestForeign : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication("test"); }

    void theWindowAsksForTheNormalisationOnce()
    {
        const Scratch home;
        const std::filesystem::path model = home.write("means.onnx", colourMeans());
        {
            Desk desk(home);
            desk.inDialog([&] { desk.drop(model); }, [](QWidget& dialog) { dialog.close(); });
            QCOMPARE(desk.window.chooser().choice().model, "deepweeds");

            std::vector<bool> canAccept;
            desk.inDialog([&] { desk.drop(model); },
                          [&](QWidget& dialog) {
                              QPushButton* accept = dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
                              canAccept.push_back(accept->isEnabled());
                              QTest::keyClick(dialog.findChild<QComboBox*>(), Qt::Key_End);
                              for (const char* part : {"0,200,", "0/10"}) {
                                  QTest::keyClicks(dialog.findChild<QLineEdit*>(), part);
                                  canAccept.push_back(accept->isEnabled());
                              }
                              accept->isEnabled() ? accept->click() : static_cast<void>(dialog.close());
                          });
            QCOMPARE(canAccept, (std::vector{false, false, true}));
            desk.window.close();
        }
        Desk desk(home);
        desk.drop(home.picture("paddock/green.png", {30, 180, 90}));
        QVERIFY(desk.finish());
        const Survey& survey = desk.workspace.survey();
        QCOMPARE(survey.nameOf(survey.record(desk.workspace.records.records()[0]).named), "2");
        QCOMPARE(survey.run(survey.photos()[0].run).run.choice.normalisation, "0,200,0/10");
    }

    void changedBytesOfQonnxAreReadOrRefused()
    {
        const std::string whole = toQonnx(smallBinaryModel());
        std::mt19937 random(1);
        int refused = 0;
        int read = 0;
        for (std::size_t round = 0; round < 3000; ++round) {
            std::string bytes = whole;
            bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 8);
            if (onnx::ModelProto proto; proto.ParseFromString(bytes) && isQonnx(proto))
                ++(errorOf([&] { readQonnxModel(proto, ""); }) == "no error" ? read : refused);
        }
        QVERIFY(refused > 0 && read > 0);
    }
};

QTEST_MAIN(TestForeign)
#include "tst_foreign.moc"
