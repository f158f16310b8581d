#include "storage/labels/labelled_photos.h"
#include "storage/survey/evaluation.h"
#include "storage/survey/reviewing.h"
#include "tests/support/made_survey.h"
#include "tests/support/program.h"
#include "tests/ui/desk.h"
#include "ui/widgets/plot_view.h"
#include "ui/window/application.h"

using namespace weedscope;
using namespace weedscope::test;
using namespace weedscope::ui;
using nlohmann::json;
namespace fs = std::filesystem;

namespace {

/// The only Parthenium is a guess.
std::vector<Sighting> roadside()
{
    return {{"weed.jpg", Lantana, 0.9, Offset{5, 5}},
            {"car.jpg", Parthenium, 0.25, Offset{55, 5}},
            {"road.jpg", Lantana, 0.125, Offset{105, 5}},
            {"grass.jpg", Negative, 0.9, Offset{155, 5}}};
}

/// Three of the four answers are right: all but the road's.
void reviewAll(MadeSurvey& made)
{
    review(made.project, made.survey, select(made.survey), {true});
    review(made.project, made.survey, Records{made.ref("road.jpg")}, {false, "Negative"});
}

std::string textOfPdf(const fs::path& file)
{
    return run({"-layout", file, "-"}, "pdftotext").out;
}

fs::path exported(const MadeSurvey& made, const std::string& kind, const std::string& name)
{
    const Finished finished = run({"export", "--project", made.file, "--as", kind, "--out", made.scratch.path(name)});
    return finished.code == 0 ? made.scratch.path(name) : throw Error(finished.err);
}

} // namespace

class TestConfidence : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication("test"); }

    void calibrationErrorWeighsEachBinByItsAnswers()
    {
        Reliability reliability;
        QCOMPARE(reliability.calibrationError(), 0.0);
        for (int i = 0; i < 10; ++i)
            reliability.add(0.7, i < 7);
        QVERIFY(reliability.calibrationError() < 1e-9);
        // Too sure by a half, and too shy by three quarters: the two must not cancel.
        for (int i = 0; i < 6; ++i)
            reliability.add(1, i < 3);
        for (int i = 0; i < 4; ++i)
            reliability.add(0.25, true);
        QVERIFY(std::abs(reliability.calibrationError() - (6 * 0.5 + 4 * 0.75) / 20) < 1e-9);
        QVERIFY(reliability.bins()[14].right == (Share{3, 6}) && reliability.bins()[3].confidence() == 0.25);
        QVERIFY(!reliability.bins()[0].confidence());
    }

    void evaluateGivesAndPlotsTheReliability()
    {
        MadeSurvey made(roadside());
        reviewAll(made);
        const fs::path plot = made.scratch.path("reliability.pdf");
        const json output = run({"evaluate", "--project", made.file, "--plot", plot, "--format", "json"}).json();
        QVERIFY(std::abs(output["calibration_error"].get<double>() - (2 * 0.1 + 0.75 + 0.125) / 4) < 1e-9);
        QVERIFY(output["unsure"]["share"] == 0.5 && output["accuracy_when_sure"] == 1 && output["accuracy"] == 0.75);
        QVERIFY(output["reliability"].size() == 15 && output["reliability"][13]["images"] == 2 &&
                output["reliability"][13]["accuracy"] == 1 && output["reliability"][0]["accuracy"].is_null());
        VERIFY_CONTAINS(textOfPdf(plot), "Calibration error 26.9%");
        VERIFY_CONTAINS(textOfPdf(exported(made, "pdf", "report.pdf")), "Calibration error 26.9%");
        VERIFY_CONTAINS(run({"evaluate", "--project", made.file}).out, "Unsure: 2 of 4 (50.0%)");
    }

    void aPlotNeverReplacesAPhoto()
    {
        const Scratch scratch;
        const fs::path photo = scratch.picture("set/Lantana/a.png");
        VERIFY_CONTAINS(run({"evaluate", scratch.path("set"), "--plot", photo}).err, "this is a photo");
        const Finished misnamed = run({"evaluate", scratch.path("set"), "--plot", scratch.path("plot.svg")});
        QVERIFY(misnamed.code == 2 && misnamed.out.empty());
        QCOMPARE(run({"evaluate", scratch.path("set"), "--plot", scratch.path("plot.png")}).code, 0);
        QVERIFY(QImage(toText(scratch.path("plot.png"))).width() > 1000);
    }

    void theUnsureAreCountedAsNoSpecies()
    {
        const MadeSurvey made(roadside());
        const json summary = run({"summary", "--project", made.file, "--format", "json"}).json();
        QVERIFY(summary["records"] == 4 && summary["unsure"] == 2 && summary["weed_cover"] == 0.25);
        QVERIFY(summary["species"][Lantana]["records"] == 1 && summary["species"][Parthenium]["records"] == 0);
        using Names = std::vector<std::string>;
        QCOMPARE(made.namesOf(select(made.survey, {.species = {Lantana}})), Names{"weed.jpg"});
        QCOMPARE(made.namesOf(select(made.survey, {.species = {Lantana}, .state = ReviewState::Unsure})),
                 Names{"road.jpg"});

        const std::string map = textOfPdf(exported(made, "map", "map.pdf"));
        VERIFY_CONTAINS(map, "Lantana (1)");
        VERIFY_CONTAINS(map, "Unsure (2)");
        const QString chart = toQt(textOfPdf(exported(made, "chart", "chart.pdf"))).simplified();
        QCOMPARE(chart, "Lantana 1 Parthenium 0 Negative 1 Unsure 2");
        const QString report = toQt(textOfPdf(exported(made, "pdf", "report.pdf")));
        QVERIFY2(report.count("Parthenium") == 1 && report.contains("Perhaps Parthenium"), qPrintable(report));
    }

    void noExportLabelsTheUnsureAsAWeed()
    {
        const MadeSurvey made(roadside());
        const auto textOf = [](const fs::path& file) { return readFile(file, mebibyte); };
        const fs::path table = exported(made, "csv", "photos/table.csv");
        VERIFY_CONTAINS(textOf(table), "\ncar.jpg,Unsure,model,true,Parthenium,");
        QVERIFY(json::parse(textOf(
                    exported(made, "geojson", "points.geojson")))["features"][1]["properties"]["label"] == "Unsure");
        const json coco = json::parse(textOf(exported(made, "weedcoco", "coco.json")));
        QVERIFY(coco["categories"].size() == 2 &&
                coco["categories"][coco["annotations"][1]["category_id"].get<int>()]["name"] == "none");

        // Read back, they teach no class.
        for (const fs::path& source : {exported(made, "folders", "sorted"), made.scratch.path("sorted/labels.csv")}) {
            const LabelledPhotos labelled = readLabelledPhotos(source);
            QCOMPARE(labelled.classes, (std::vector<std::string>{"Lantana", "Negative"}));
            QVERIFY(labelled.photos.size() == 2 && labelled.failures.empty());
        }
    }

    void theWindowShowsTheUnsureAndTheReliability()
    {
        MadeSurvey made(roadside());
        Desk desk(made.scratch);
        desk.drop(made.file);
        auto& chart = desk.find<PlotView>("chart");
        QTRY_VERIFY(chart.isVisible());
        QTest::mouseClick(&chart, Qt::LeftButton, {}, {20, chart.height() - 8});
        QVERIFY(desk.workspace.records.filter().state == ReviewState::Unsure && desk.shown() == 2);

        reviewAll(made);
        desk.workspace.session.openProject(made.file);
        desk.press(Qt::Key_2, Qt::ControlModifier);
        QTRY_COMPARE(desk.label("unsureShare"), "Unsure 50.0%");
        QCOMPARE(desk.find<PlotView>("reliability").accessibleDescription(), "Calibration error 26.9%");
    }

    void theBarsShowWhatIsUnlikeTheTrainingPhotos()
    {
        MadeSurvey made({});
        const Calibration calibration{1, std::log(6.0)};
        const std::vector<std::int32_t> scores = {0, 0};
        const fs::path car = made.scratch.picture("photos/car.jpg");
        const RunId run = startRun(
            made.project, {{"made", "cpu"}, "made", "0123", {"Lantana", "Negative"}, calibration, "CPU"}, {car});
        Outcomes outcomes{{{car, loadPhoto(car, Size{8, 8}).facts, {{{}, scores, predict(scores, calibration)}}}}, {}};
        record(made.project, run, outcomes);
        finishRun(made.project, run);
        Desk desk(made.scratch);
        desk.drop(made.file);
        QTRY_COMPARE(desk.find<QWidget>("probabilities").accessibleDescription(),
                     "Unlike the training photos 75%, Lantana 12%, Negative 12%");
    }
};

QTEST_MAIN(TestConfidence)
#include "tst_confidence.moc"
