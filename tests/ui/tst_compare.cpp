#include "storage/bench/wall_power.h"
#include "tests/support/made_bench.h"
#include "tests/ui/desk.h"
#include "ui/charts/chart_view.h"
#include "ui/compare/compare_page.h"
#include "ui/compare/results_table.h"
#include "ui/window/application.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

#include <set>

using namespace weedscope;
using namespace weedscope::test;
using namespace weedscope::ui;

namespace {

int kindNamed(std::string_view id)
{
    return static_cast<int>(std::ranges::find(chartKinds, id, &ChartKind::id) - chartKinds.begin());
}

std::filesystem::path madeProject(const Scratch& home)
{
    const Project project(home.path("made.weedscope"), Project::Mode::CreateIfNew);
    for (const int batch : {4, 32})
        store(project, madeMeasurement("cpu", batch, 2));
    return project.file();
}

} // namespace

class TestCompare : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication("test"); }

    void oneClickComparesTheDevicesAndItIsThereOnReopening()
    {
        const Scratch home;
        home.write("sys/class/hwmon/hwmon0/name", "ina219\n");
        home.write("sys/class/hwmon/hwmon0/update_interval", "1\n");
        home.write("sys/class/hwmon/hwmon0/power1_input", "5000000\n");
        qputenv("WEEDSCOPE_SYSFS", home.path("sys").c_str());
        Measurements first;
        {
            Desk desk(home);
            desk.find<QAction>("compareDevices").trigger();
            desk.find<QDoubleSpinBox>("benchSeconds").setValue(0.01);
            QTest::mouseClick(&desk.find<QPushButton>("runBench"), Qt::LeftButton);
            QVERIFY(desk.finish());
            VERIFY_CONTAINS(desk.label("status"), "Measured ");
            std::set<std::string> engines;
            for (const Series& series : desk.find<ComparePage>().comparison()) {
                engines.insert(series.first().engine);
                QCOMPARE(series.rows.size(), 5U);
            }
            QVERIFY(engines.contains("cpu") && engines.contains("gpu") && engines.contains("fpga-sim") &&
                    !engines.contains("reference"));
            first = desk.find<ComparePage>().comparison()[0].rows;
            desk.window.close();
        }
        qunsetenv("WEEDSCOPE_SYSFS");
        Desk desk(home);
        desk.window.reopenLastProject();
        QVERIFY(desk.find<ComparePage>().isVisible());
        QVERIFY(desk.find<ComparePage>().comparison()[0].rows == first);
        const QList<ChartView*> views = desk.find<ComparePage>().findChildren<ChartView*>();
        QVERIFY(views[0]->isVisible() && views[1]->isVisible());
        QCOMPARE(views[0]->chart().curves[0].points[4].y, first[4].msPerImage);
        QCOMPARE(views[1]->chart().curves[0].points[1].x, 4);
        QCOMPARE(views[1]->chart().curves[0].points[1].y.value, 5);
    }

    void aStoppedBenchKeepsItsResults()
    {
        const Scratch home;
        Desk desk(home);
        desk.find<QAction>("compareDevices").trigger();
        desk.find<QDoubleSpinBox>("benchSeconds").setValue(0.3);
        connect(&desk.workspace.bencher, &Bencher::measured, &desk.find<QAction>("cancel"), &QAction::trigger);
        desk.find<QPushButton>("runBench").click();
        QVERIFY(desk.finish());
        VERIFY_CONTAINS(desk.label("status"), "Stopped after ");
        QVERIFY(!measurementsOf(*desk.workspace.session.project()).empty());
    }

    void theCheckButtonGivesAVerdict()
    {
        const Scratch home;
        Desk desk(home);
        desk.find<QAction>("compareDevices").trigger();
        QString verdicts;
        desk.inDialog([&] { desk.find<QPushButton>("checkEngines").click(); },
                      [&](QWidget& box) {
                          verdicts = dynamic_cast<QMessageBox&>(box).text();
                          box.close();
                      });
        QVERIFY2(verdicts.count("equals the reference on 4 pictures") >= 2, qPrintable(verdicts));
    }

    void wattsAreTypedInAndUndone()
    {
        const Scratch home;
        Desk desk(home);
        desk.drop(madeProject(home));
        desk.find<ResultsTable>().selectRow(1);
        desk.inDialog([&] { desk.find<QAction>("enterWatts").trigger(); },
                      [](QWidget& dialog) {
                          auto* watts = dialog.findChild<QLineEdit*>("watts");
                          for (const char* typed : {"1,200", "41,5 W"}) {
                              watts->setText(typed);
                              QTest::keyClick(watts, Qt::Key_Return);
                          }
                      });
        const ChartView& power = *desk.find<ComparePage>().findChildren<ChartView*>()[1];
        QCOMPARE(power.chart().curves.at(0).name, "The cpu (entered, wall)");
        QCOMPARE(power.chart().curves[0].points[0].y.value, 41.5);
        desk.workspace.session.undoStack().undo();
        QVERIFY(!power.isVisible());
    }

    void aTableIsExported()
    {
        const Scratch home;
        Desk desk(home);
        desk.drop(madeProject(home));
        desk.find<QCheckBox>("published").click();
        desk.inDialog([&] { desk.find<QAction>("compareAs_latex").trigger(); },
                      [](QWidget& dialog) { dynamic_cast<QDialog&>(dialog).accept(); });
        QVERIFY(desk.finish());
        VERIFY_CONTAINS(readFile(home.path("made-bench.tex"), mebibyte), "(published)");
    }

    void hoverAndZoom()
    {
        ChartView view;
        view.resize(600, 400);
        view.setChart(chartOf(comparisonOf({madeMeasurement("cpu", 4, 2), madeMeasurement("cpu", 32, 1)}),
                              {kindNamed("latency")}),
                      {});
        view.replot();
        QCOMPARE(view.tipAt({view.xAxis->coordToPixel(32), view.yAxis->coordToPixel(32)}),
                 "The cpu\nBatch 32: 32.0 ± 4.0 ms");
        QCOMPARE(view.tipAt({view.xAxis->coordToPixel(4), view.yAxis->coordToPixel(60)}), "");
        const QCPRange whole = view.yAxis->range();
        QVERIFY(whole.contains(100));
        QTest::keyClick(&view, '+');
        QVERIFY(view.yAxis->range().size() < whole.size());
        QTest::keyClick(&view, '0');
        QCOMPARE(view.yAxis->range(), whole);
    }

    void bestTradeOffsAreThoseThatNothingBeats()
    {
        Measurements rows;
        for (const auto& [ms, accuracy] : {std::pair(1.0, 0.8), {2.0, 0.7}, {3.0, 0.9}, {4.0, 0.9}})
            rows.emplace_back(madeMeasurement(std::to_string(ms), 1, ms)).accuracy = accuracy;
        const Chart chart = chartOf(comparisonOf(rows), {kindNamed("accuracy-latency")});
        QCOMPARE(chart.best.size(), 2U);
        QVERIFY(chart.best[0].x == 1 && chart.best[1].x == 3);
    }

    void everyChartDrawsOrSaysWhyNot()
    {
        Measurements rows = {madeMeasurement("cpu", 4, 2), madeMeasurement("cpu", 4, 1)};
        for (int i = 0; i < 2; ++i) {
            rows[i].threads = i + 1;
            rows[i].power = {
                Origin::Measured, "chip", "RAPL", {}, Estimate{9}, 2, {{benchStart, 2}, {benchStart + 15, 9}}};
        }
        for (int kind = 0; kind < std::ssize(chartKinds); ++kind) {
            QVERIFY2(!chartOf(comparisonOf(rows), {kind}).curves.empty(), chartKinds[kind].id);
            QCOMPARE(chartOf({}, {kind}).problem, "Nothing has been measured yet.");
            for (const Curve& curve : chartOf(comparisonOf({}, true), {kind}).curves)
                QVERIFY(curve.isPublished() && curve.name.contains("(published") &&
                        curve.publishedAs.contains("(published"));
        }
    }
};

QTEST_MAIN(TestCompare)
#include "tst_compare.moc"
