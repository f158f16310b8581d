#include "engine/model/library.h"
#include "engine/model/model.h"
#include "storage/survey/reviewing.h"
#include "tests/support/made_survey.h"
#include "tests/support/program.h"
#include "tests/ui/desk.h"
#include "ui/charts/chart_view.h"
#include "ui/train/data_chooser.h"
#include "ui/train/model_browser.h"
#include "ui/train/training.h"
#include "ui/window/application.h"
#include "ui/window/run_chooser.h"

#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QSpinBox>
#include <QTextBrowser>
#include <QTreeWidget>

#include <csignal>
#include <fstream>

using namespace weedscope;
using namespace weedscope::test;
using namespace weedscope::ui;
namespace fs = std::filesystem;

namespace {

using enum Training::State;

constexpr int slowMs = 240000;

/// The window, on its Train page.
struct TrainDesk : Desk {
    explicit TrainDesk(const Scratch& home) : Desk(home) { turnToPage(); }

    void turnToPage() { QTest::keyClick(&window, Qt::Key_6, Qt::ControlModifier); }
    [[nodiscard]] Training& training() const { return find<Training>(); }
    [[nodiscard]] QPushButton& button(const char* name) const { return find<QPushButton>(name); }

    [[nodiscard]] bool counted() const
    {
        return QTest::qWaitFor([this] { return label("dataNote") != "Counting…"; }, slowMs);
    }
    [[nodiscard]] bool choose(const fs::path& data) const
    {
        find<DataChooser>().choose(toText(data));
        return counted();
    }
    [[nodiscard]] bool ends() const
    {
        return QTest::qWaitFor([this] { return training().state() != Running; }, slowMs);
    }
    [[nodiscard]] bool startFromNothing(const fs::path& data, int epochs) const
    {
        find<QRadioButton>("fromNothing").click();
        find<QSpinBox>("--epochs").setValue(epochs);
        find<QSpinBox>("--threads").setValue(1);
        find<QSpinBox>("--size").setValue(32);
        if (choose(data))
            button("startTraining").click();
        return training().state() == Running;
    }

    [[nodiscard]] QStringList rows(const char* tree, int columns) const
    {
        QStringList texts;
        for (QTreeWidgetItemIterator row(&find<QTreeWidget>(tree)); *row != nullptr; ++row)
            for (int column = 0; column < columns; ++column)
                texts << (*row)->text(column);
        return texts;
    }
    [[nodiscard]] std::string card() const { return find<QTextBrowser>("modelCard").toPlainText().toStdString(); }
};

void answer(QWidget& dialog, QMessageBox::StandardButton button)
{
    dynamic_cast<QMessageBox&>(dialog).button(button)->click();
}

fs::path colours(const Scratch& home)
{
    for (int i = 0; i < 10; ++i) {
        home.picture("it's mine/green/" + std::to_string(i) + ".png", {70, 120 + 4 * i, 60});
        home.picture("it's mine/red/" + std::to_string(i) + ".png", {130 + 4 * i, 80, 60});
    }
    return home.path("it's mine");
}

/// 0 if this process has none.
int childProcess()
{
    int child = 0;
    std::ifstream("/proc/thread-self/children") >> child;
    return child;
}

} // namespace

class TestTrainPage : public QObject {
    Q_OBJECT

    std::unique_ptr<Scratch> m_home;

private Q_SLOTS:
    void initTestCase() { prepareApplication("test"); }

    void init()
    {
        m_home = std::make_unique<Scratch>();
        fs::create_directories(m_home->path("data"));
        qputenv("XDG_DATA_HOME", m_home->path("data").c_str());
    }

    void classesAreCountedAndFaultsExplained()
    {
        MadeSurvey made({{"a.jpg"}, {"b.jpg"}, {"c.jpg"}, {"d.jpg", Negative}, {"e.jpg", Negative}});
        TrainDesk desk(*m_home);
        QVERIFY(!desk.button("startTraining").isEnabled());
        desk.drop(made.file);
        desk.turnToPage();
        QVERIFY(desk.counted());
        VERIFY_CONTAINS(desk.label("dataNote"), "nothing to learn from");
        const auto confirm = [&](const Records& records) {
            desk.workspace.session.apply(
                {}, [&](const Project& project) { return review(project, made.survey, records, {true}); });
            return desk.counted();
        };
        QVERIFY(confirm({made.ref("a.jpg"), made.ref("b.jpg")}));
        VERIFY_CONTAINS(desk.label("dataNote"), "needs two classes");
        QVERIFY(confirm({made.ref("d.jpg")}));
        QCOMPARE(desk.rows("trainingClasses", 2), (QStringList{"Lantana", "2", "Negative", "1"}));
        VERIFY_CONTAINS(desk.label("dataNote"), "Too few of Negative");
        QVERIFY(!desk.button("startTraining").isEnabled());
        QVERIFY(confirm({made.ref("e.jpg")}) && desk.button("startTraining").isEnabled());
        VERIFY_CONTAINS(desk.find<QPlainTextEdit>("trainingCommand").toPlainText().toStdString(),
                        "weedscope train " + made.file + " --out " + (userModelFolder() / "my-weeds.onnx").string() +
                            " --from deepweeds");

        for (const char* name : {"deepweeds", "../up", " "}) {
            desk.find<QLineEdit>("modelName").setText(name);
            QVERIFY(!desk.button("startTraining").isEnabled() && !desk.label("trainingObstacle").empty());
        }
        QVERIFY(desk.choose(m_home->write("labels.csv", "file,label\nabsent.jpg,Burr\n")));
        VERIFY_CONTAINS(desk.label("dataNote"), "labels.csv: none of its photos");
    }

    void aTrainedModelIsListedAndUsedByName()
    {
        m_home->write("it's mine/red/broken.jpg", "");
        TrainDesk desk(*m_home);
        QVERIFY(desk.startFromNothing(colours(*m_home), 3));
        const QString command = desk.find<QPlainTextEdit>("trainingCommand").toPlainText();
        QCOMPARE(run({"-c", "weedscope() { printf '%s\\n' \"$@\"; }; " + command.toStdString()}, "sh").out,
                 "train\n" + desk.training().arguments().join('\n').toStdString() + '\n');
        QVERIFY(desk.ends());
        VERIFY_CONTAINS(desk.label("trainingProblem"), "Some photos were left out");
        VERIFY_CONTAINS(desk.find<QPlainTextEdit>("trainingMessages").toPlainText().toStdString(),
                        "broken.jpg: the file is empty");
        QCOMPARE(desk.find<ChartView>("lossCurve").chart().curves.at(0).points.size(), 3U);
        QCOMPARE(desk.find<ChartView>("accuracyCurves").chart().curves.at(1).points.size(), 3U);
        QTRY_VERIFY_WITH_TIMEOUT(desk.card().starts_with("my-weeds"), slowMs);
        VERIFY_CONTAINS(desk.card(),
                        "On the same photos, deepweeds names 0.0% rightly; it knows 0 of these 2 classes.");
        QCOMPARE(desk.find<QLineEdit>("modelName").text(), "my-weeds-2");

        desk.find<QRadioButton>("fineTune").click();
        desk.find<QComboBox>("baseModels").setCurrentText("my-weeds");
        desk.button("startTraining").click();
        QVERIFY(desk.ends());
        QTRY_VERIFY_WITH_TIMEOUT(desk.card().starts_with("my-weeds-2"), slowMs);
        VERIFY_CONTAINS(desk.card(), "On the same photos, my-weeds names");

        desk.button("useModel").click();
        desk.drop(m_home->path("it's mine/green"));
        QVERIFY(desk.finish());
        const Run& used = desk.workspace.survey().runs().at(0).run;
        QVERIFY(used.choice.model == "my-weeds-2" && used.classes == (std::vector<std::string>{"green", "red"}));
    }

    void itStopsAndResumesAlsoAfterTheWindowWasClosed()
    {
        std::size_t kept = 0;
        double firstLoss = 0;
        {
            TrainDesk desk(*m_home);
            QVERIFY(desk.startFromNothing(colours(*m_home), 100000));
            QTRY_VERIFY_WITH_TIMEOUT(desk.training().epochs().size() >= 2 && desk.training().stage().secondsLeft,
                                     slowMs);
            VERIFY_CONTAINS(desk.label("trainingStatus"), " left");
            desk.button("stopTraining").click();
            QVERIFY(desk.ends());
            VERIFY_CONTAINS(desk.label("trainingStatus"), "my-weeds: stopped after epoch");
            kept = desk.training().epochs().size();
            firstLoss = desk.training().epochs()[0].loss;
            desk.button("resumeTraining").click();
            QVERIFY(childProcess() != 0);
        }
        QCOMPARE(childProcess(), 0);

        TrainDesk desk(*m_home);
        QVERIFY(desk.button("resumeTraining").isVisible());
        desk.button("resumeTraining").click();
        QTRY_VERIFY_WITH_TIMEOUT(desk.training().epochs().size() > kept, slowMs);
        QCOMPARE(desk.training().epochs()[0].loss, firstLoss);
        VERIFY_CONTAINS(desk.find<QPlainTextEdit>("trainingMessages").toPlainText().toStdString(),
                        "resuming after epoch");

        const int trainer = childProcess();
        QVERIFY(trainer > 0 && ::kill(trainer, SIGKILL) == 0 && desk.ends());
        VERIFY_CONTAINS(desk.label("trainingProblem"), "ended from outside");
        const auto discard = [&] { desk.button("discardTraining").click(); };
        desk.inDialog(discard, [](QWidget& dialog) { answer(dialog, QMessageBox::Cancel); });
        QVERIFY(desk.training().hasCheckpoint());
        desk.inDialog(discard, [](QWidget& dialog) { answer(dialog, QMessageBox::Discard); });
        QVERIFY(desk.training().state() == None && !fs::exists(userModelFolder() / "my-weeds.onnx.checkpoint"));
    }

    void theTrainersRefusalIsShown()
    {
        m_home->write("data/weedscope/models/damaged.onnx", "half a file");
        TrainDesk desk(*m_home);
        QVERIFY(desk.choose(colours(*m_home)));
        desk.find<QComboBox>("baseModels").setCurrentText("damaged");
        desk.button("startTraining").click();
        QVERIFY(desk.ends());
        QCOMPARE(desk.label("trainingStatus"), "my-weeds could not be trained");
        VERIFY_CONTAINS(desk.label("trainingProblem"), "damaged.onnx: ");
        QVERIFY(desk.button("startTraining").isEnabled());
    }

    void modelsAreListedCopiedAndRemoved()
    {
        Model model = loadModel(bundledModelFile()).model;
        model.provenance = {{"validation_accuracy", "0.875"},
                            {"validation_photos", "40"},
                            {"compared_with", "older"},
                            {"compared_accuracy", "0.5"},
                            {"credit", "<b>A farm"}};
        const fs::path mine = m_home->write("data/weedscope/models/mine.onnx", toOnnx(model));
        m_home->write("data/weedscope/models/deepweeds.onnx", "no bundled model is replaced");
        m_home->write("data/weedscope/models/damaged.onnx", "half a file");

        const test::Finished listed = run({"model", "list", "--format", "json"});
        const nlohmann::json models = listed.json()["models"];
        QVERIFY(listed.code == 1 && listed.json()["failed"].size() == 1);
        QVERIFY(models[0]["name"] == "deepweeds" && models[0]["bundled"] == true &&
                models[0]["arithmetic"] == "binary");
        QVERIFY(models.back()["name"] == "mine" && models.back()["compared_accuracy"] == 0.5 &&
                models.back()["bytes"] == fs::file_size(mine));
        QVERIFY(run({"model", "info", "mine", "--format", "json"}).json()["file"] == mine.string());

        const fs::path copy = m_home->path("copy.onnx");
        {
            TrainDesk desk(*m_home);
            QTRY_VERIFY_WITH_TIMEOUT(desk.card().find("James Cook University") != std::string::npos, slowMs);
            QVERIFY(!desk.button("removeModel").isEnabled());
            desk.find<ModelBrowser>().select("damaged");
            QTRY_VERIFY_WITH_TIMEOUT(desk.card().find("damaged.onnx: ") != std::string::npos, slowMs);
            QVERIFY(!desk.button("useModel").isEnabled());
            desk.find<ModelBrowser>().select("mine");
            QTRY_COMPARE_WITH_TIMEOUT(desk.rows("modelList", 3).last(3), (QStringList{"mine", "87.5%", "50.0%"}),
                                      slowMs);
            VERIFY_CONTAINS(desk.card(), "<b>A farm");
            QCOMPARE(desk.rows("modelLayers", 1).size(), std::ssize(model.graph.layers));

            desk.find<ModelBrowser>().saveCopy(copy);
            desk.button("useModel").click();
            desk.inDialog([&] { desk.button("removeModel").click(); },
                          [](QWidget& dialog) { answer(dialog, QMessageBox::Yes); });
            QVERIFY(!fs::exists(mine) && readFile(copy, 15 * mebibyte) == toOnnx(model));
            QVERIFY(fs::exists(m_home->path("data/Trash/files/mine.onnx")));
            QCOMPARE(desk.window.chooser().choice().model, "deepweeds");
            desk.drop(copy);
            desk.window.close();
        }
        TrainDesk desk(*m_home);
        QCOMPARE(desk.window.chooser().choice().model, copy.string());
        QCOMPARE(desk.find<QListWidget>("benchModels").findItems("copy.onnx", Qt::MatchExactly).size(), 1);
        desk.find<ModelBrowser>().select(toText(copy));
        desk.inDialog([&] { desk.button("removeModel").click(); },
                      [](QWidget& dialog) { answer(dialog, QMessageBox::Yes); });
        QVERIFY(fs::exists(copy) && !desk.rows("modelList", 1).contains("copy.onnx"));
    }
};

QTEST_MAIN(TestTrainPage)
#include "tst_train_page.moc"
