#include "engine/model/qonnx.h"
#include "tests/support/random_graph.h"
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
        std::vector<std::string> files;
        for (unsigned seed = 0; seed < 40; ++seed)
            errorOf([&] { files.push_back(toQonnx(randomModel(seed))); });
        std::mt19937 random(1);
        int refused = 0;
        int read = 0;
        for (std::size_t round = 0; round < 600; ++round) {
            std::string bytes = files.at(round % files.size());
            bytes[random() % std::min<std::size_t>(bytes.size(), 1500)] ^= static_cast<char>(1 << random() % 8);
            if (onnx::ModelProto proto; proto.ParseFromString(bytes) && isQonnx(proto))
                ++(errorOf([&] { readQonnxModel(proto, ""); }) == "no error" ? read : refused);
        }
        QVERIFY(refused > 0 && read > 0);
    }
};

QTEST_MAIN(TestForeign)
#include "tst_foreign.moc"
