#include "storage/project/runs.h"
#include "storage/survey/summary.h"
#include "storage/survey/treatment.h"
#include "tests/finder/made_ground.h"
#include "tests/support/made_survey.h"
#include "tests/support/program.h"
#include "tests/ui/desk.h"
#include "ui/finder/finder_dialog.h"
#include "ui/finder/mask_view.h"
#include "ui/spray/spray_dialog.h"
#include "ui/window/application.h"

#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>

using namespace weedscope;
using namespace weedscope::test;
using namespace weedscope::ui;
using Json = nlohmann::json;

namespace {

constexpr Size photoSize{400, 200};

// One photo is bare, and comes first; one has a single plant.
std::string writePhotos(const Scratch& scratch)
{
    scratch.write("photos/a.png", encodePng(soilWith(photoSize, {})));
    scratch.write("photos/b.png", encodePng(soilWith(photoSize, {{100, 50, 80, 100}})));
    scratch.write("photos/c.png", encodePng(soilWith(photoSize, {{20, 20, 40, 40}, {200, 100, 120, 20}})));
    return scratch.path("photos");
}

bool comesToShow(QWidget& dialog, const QString& text)
{
    return QTest::qWaitFor([&] { return dialog.findChild<MaskView*>()->accessibleDescription().contains(text); },
                           30000);
}

} // namespace

class TestFoundPlants : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        prepareApplication("test");
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toText(m_home.path()));
    }

    void commandsNameStoreAndExportEachPlant()
    {
        const Scratch scratch;
        const std::string photos = writePhotos(scratch);
        const std::string project = scratch.path("p.weedscope");
        const Finished found = run({"classify", photos, "--find", "plants", "--format", "json", "--project", project,
                                    "--masks", scratch.path("masks"), "--overlay", scratch.path("overlays")});
        QVERIFY2(found.code == 0, found.err.c_str());
        const Json results = found.json()["results"];
        QCOMPARE(results.size(), 3);
        QVERIFY(results[0]["box"] == Json({100, 50, 80, 100}) && results[2]["box"] == Json({200, 100, 120, 20}));
        QVERIFY(found.json()["nothing_found"] == Json({photos + "/a.png"}));
        const Image mask = decodePhoto(scratch.path("masks/b_mask.png"), std::identity()).image;
        QCOMPARE(mask.size, photoSize);
        // The median filter takes the four corners.
        QCOMPARE(std::ranges::count(mask.pixels, 255), 3 * (80 * 100 - 4));
        QVERIFY(!std::filesystem::is_empty(scratch.path("overlays")));

        QCOMPARE(
            run({"review", "--project", project, photos + "/b.png", "--tile-at", "100,50", "--as", "Thistle"}).code, 0);
        const Json rows = run({"list", "--project", project, "--sort", "file", "--format", "json"}).json()["results"];
        QCOMPARE(rows.size(), 4);
        QVERIFY(rows[0]["label"] == nothingFound && rows[0]["box_x"].is_null());
        QVERIFY(rows[1]["label"] == "Thistle" && rows[1]["box_width"] == 80);
        const Json summary = run({"summary", "--project", project, "--species", "Thistle", "--format", "json"}).json();
        QCOMPARE(summary["weed_cover"].get<double>(), 0.1 / 3);
        QVERIFY(run({"evaluate", "--project", project, "--format", "json"}).json()["images"] == 1);
        QVERIFY(run({"import", photos, "--find", "plants", "--project", project, "--format", "json"}).json()["known"] ==
                3);
        for (const char* kind : {"pdf", "csv", "xlsx", "weedcoco", "fiftyone", "folders"}) {
            const Finished exported = run({"export", "--project", project, "--as", kind, "--out", scratch.path(kind)});
            QVERIFY2(exported.code == 0, exported.err.c_str());
        }
    }

    void commandsSayWhatIsWrongOrLeftOut()
    {
        const Scratch scratch;
        const std::string photos = writePhotos(scratch);
        VERIFY_CONTAINS(run({"classify", photos, "--find", "trees"}).err, "no preset 'trees'");
        QCOMPARE(run({"classify", photos, "--find", "plants", "--tile"}).code, 2);
        const Finished capped = run({"classify", photos, "--find", "plants,boxes=1"});
        VERIFY_CONTAINS(capped.err, "limit of 1 boxes: 1;");
        VERIFY_CONTAINS(capped.out, "nothing found");
        const Finished bare = run({"classify", photos + "/a.png", "--find", "plants", "--format", "json"});
        QVERIFY(bare.code == 0 && bare.json()["results"].empty());
    }

    void theGroundBetweenPlantsIsClear()
    {
        MadeSurvey made({});
        const RunId run =
            startRun(made.project, {{"made", "cpu", 0, {}, "plants"}, "made", "0", {"Lantana"}, {}, "CPU"});
        const PhotoFacts facts{"0", {4000, 4000}, {.position = farm, .footprint = Footprint{40, 0}}, {}};
        record(made.project, run, {{{made.scratch.path("a.jpg"), facts, {{{10, 10, 40, 40}, {1}, {0, 0.9}}}}}, {}});
        made.reload();
        const Treatment treatment = treat(made.survey, Scope(), {}, {}, {});
        QVERIFY(treatment.hectares(CellState::Spray) > 0);
        QVERIFY(treatment.hectares(CellState::Clear) >= 0.15);
    }

    void theWindowFindsPlantsAndTunesTheFinder()
    {
        const Scratch home;
        Desk desk(home);
        desk.choose("ways", 2);
        desk.drop(writePhotos(home));
        QVERIFY(desk.finish());
        QCOMPARE(desk.shown(), 4);

        QVERIFY(desk.grid().show({{2, 0}}));
        bool shown = false;
        desk.inDialog([&] { desk.find<QPushButton>("tuneFinder").click(); },
                      [&](QWidget& dialog) {
                          shown = comesToShow(dialog, "Boxes: 2");
                          dialog.findChild<QSpinBox*>("smallest")->setValue(50);
                          shown = shown && comesToShow(dialog, "Boxes: 1") &&
                                  dialog.findChild<QLineEdit*>("option")->text() == "--find plants,smallest=50";
                          static_cast<QDialog&>(dialog).accept();
                      });
        QVERIFY(shown);
        desk.find<QAction>("classify").trigger();
        QVERIFY(desk.finish());
        QCOMPARE(desk.shown(), 3);

        desk.choose("ways", 0);
        desk.inDialog([&] { desk.find<QAction>("classify").trigger(); },
                      [](QWidget& box) { static_cast<QMessageBox&>(box).button(QMessageBox::Yes)->click(); });
        QVERIFY(desk.finish());
        const Survey& survey = desk.workspace.survey();
        QCOMPARE(survey.record({2, 0}).box, (Box{200, 100, 120, 20}));
        QCOMPARE(survey.nameOf(survey.record({0, 0}).named), nothingFound);
        QVERIFY(survey.photos()[0].run > 2);
    }

    void theTunerFollowsFramesAndCanBeCancelled()
    {
        FinderDialog dialog({});
        FinderSettings last;
        connect(&dialog, &FinderDialog::settingsChanged, this,
                [&](const FinderSettings& settings) { last = settings; });
        dialog.show();
        dialog.setPicture(std::make_shared<Image>(soilWith(photoSize, {})), photoSize);
        QVERIFY(comesToShow(dialog, "Boxes: 0"));
        dialog.setPicture(std::make_shared<Image>(soilWith(photoSize, {{9, 9, 50, 50}})), photoSize);
        QVERIFY(comesToShow(dialog, "Boxes: 1"));
        Q_EMIT dialog.findChild<QComboBox*>("colour")->activated(1);
        dialog.findChild<QSpinBox*>("hueTo")->setValue(90);
        dialog.findChild<QSpinBox*>("valueTo")->setValue(2);
        dialog.findChild<QSpinBox*>("closing")->setValue(10);
        QVERIFY(comesToShow(dialog, "Boxes: 0"));
        QCOMPARE(shortFinderText(last), "plants,hsv=60-90:15-100:10-10,closing=11");
        dialog.reject();
        QCOMPARE(last, FinderSettings());
    }

    void spraySettingsAreCheckedAndRememberedButOff()
    {
        SprayDialog dialog(rememberedSpraySettings(), {"Lantana", "Negative"});
        QVERIFY(!dialog.settings().isOn());
        dialog.findChild<QListWidget*>()->item(0)->setCheckState(Qt::Checked);
        dialog.accept();
        QCOMPARE(dialog.result(), QDialog::Rejected);
        VERIFY_CONTAINS(dialog.findChild<QLabel*>("problem")->text().toStdString(), "needs the distance");
        dialog.findChild<QDoubleSpinBox*>("nozzleDistance")->setValue(750);
        dialog.findChild<QDoubleSpinBox*>("lanes")->setValue(4);
        dialog.findChild<QDoubleSpinBox*>("speed")->setValue(7.5);
        dialog.findChild<QLineEdit*>("topic")->setText("boom");
        dialog.accept();
        QCOMPARE(dialog.result(), QDialog::Accepted);
        QVERIFY(dialog.settings().species == std::vector<std::string>{"Lantana"} && dialog.settings().speedKmh == 7.5);
        QCOMPARE(rememberedSpraySettings(),
                 (SpraySettings{.nozzleDistanceMm = 750, .lanes = 4, .mqtt = {.topic = "boom"}}));
    }

private:
    Scratch m_home;
};

QTEST_MAIN(TestFoundPlants)
#include "tst_found_plants.moc"
