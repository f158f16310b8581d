#include "storage/bench/bench_tables.h"
#include "storage/bench/wall_power.h"
#include "storage/export/table_files.h"
#include "tests/support/fixtures.h"
#include "tests/support/made_bench.h"

#include <fmt/core.h>

using namespace weedscope;
using namespace weedscope::test;

namespace {

struct Bench {
    Scratch folder;
    Project project{folder.path("a.weedscope"), Project::Mode::CreateIfNew};

    /// A reading every `step` seconds, of 20 W at idle, 50 W in the first repeat and 60 W in the second.
    [[nodiscard]] Logged importLog(int from, int until, int step) const
    {
        std::string text = "Time,Power (W)\n";
        for (int second = from; second < until; second += step)
            text += fmt::format("{:.0f},{}\n", benchStart + second,
                                second < 11 || second > 32 ? 20
                                : second < 22              ? 50
                                                           : 60);
        return importWallLog(project, allMeasurementsOf(project), folder.write("log.csv", text), {});
    }
};

} // namespace

class TestBenches : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void allThatIsStoredComesBack()
    {
        const Bench bench;
        Measurement row = madeMeasurement("cpu", 4, 0.1);
        row.power = {Origin::Measured, "chip", "RAPL", {}, Estimate{12.5, 0.5}, 3, {{benchStart, 12.25}}};
        row = store(bench.project, row);
        QVERIFY(measurementsOf(Project(bench.project.file())) == Measurements{row});
        QCOMPARE(samplesOf(bench.project, row), madeSamples());
        QCOMPARE(benchesOf(bench.project)[0].started, "2027-01-04T14:00:00Z");
    }

    void theLatestOfEachIsShownAndEarlierOnesAreKept()
    {
        const Bench bench;
        const Measurement newer = store(bench.project, madeMeasurement("cpu", 4, 2, benchStart + 100));
        const Measurement older = store(bench.project, madeMeasurement("cpu", 4, 1));
        const Measurement other = store(bench.project, madeMeasurement("cpu", 8, 1));
        QVERIFY((measurementsOf(bench.project) == Measurements{other, newer}));
        QVERIFY(measurementsOf(bench.project, older.bench) == Measurements{older});
        VERIFY_CONTAINS(errorOf([&] { measurementsOf(bench.project, 9); }), "it has no bench 9");

        const Edit removal = edit(bench.project, [&] { removeBench(bench.project, newer.bench); });
        QVERIFY((measurementsOf(bench.project) == Measurements{older, other}));
        QVERIFY(samplesOf(bench.project, newer).empty());
        undo(bench.project, removal);
        QCOMPARE(measurementsOf(bench.project)[1].id, newer.id);
        QCOMPARE(samplesOf(bench.project, newer), madeSamples());
        redo(bench.project, removal);
        QCOMPARE(allMeasurementsOf(bench.project).size(), 2U);
    }

    void accuracyOutlastsABenchWithoutLabels()
    {
        const Bench bench;
        store(bench.project, madeMeasurement("cpu", 4, 1));
        Measurement later = madeMeasurement("cpu", 4, 2, benchStart + 100);
        later.accuracy.reset();
        later.busyShare = 0.5;
        later = store(bench.project, later);
        QCOMPARE(measurementsOf(bench.project).at(0).accuracy, 0.9);
        QVERIFY(!measurementsOf(bench.project, later.bench)[0].accuracy);
        VERIFY_CONTAINS(cautionsOn(comparisonOf(measurementsOf(bench.project))).at(0), "Other work took 50%");
    }

    void aProjectOfFormat1GainsItsBenches()
    {
        const Bench bench;
        bench.project.database().execute(
            "DROP TABLE powers; DROP TABLE repeats; DROP TABLE measurements; DROP TABLE benches;"
            "ALTER TABLE runs DROP stranger_score; ALTER TABLE runs DROP finder; ALTER TABLE runs DROP normalisation;"
            "CREATE TABLE figures (run INTEGER); PRAGMA user_version = 1");
        const Project migrated(bench.project.file());
        store(migrated, madeMeasurement("cpu", 4, 1));
        QCOMPARE(measurementsOf(migrated).size(), 1U);
    }

    void mergingTwiceDoublesNothing()
    {
        const Bench here;
        const Bench there;
        store(here.project, madeMeasurement("cpu", 4, 1));
        Measurement theirs = madeMeasurement("cpu", 4, 2);
        theirs.machine = "ute";
        theirs = store(there.project, theirs);
        QCOMPARE(mergeBenches(here.project, there.project.file()).added, 1);
        enterPower(there.project, {theirs}, enteredPower(30, 10));
        const Merged again = mergeBenches(here.project, there.project.file());
        QVERIFY(again.added == 0 && again.known == 1);
        const Comparison comparison = comparisonOf(measurementsOf(here.project));
        QCOMPARE(comparison.size(), 2U);
        QCOMPARE(comparison[1].name, "The cpu, on ute");
        QCOMPARE(comparison[1].first().power.watts->value, 30);
        QCOMPARE(samplesOf(here.project, theirs), madeSamples());

        VERIFY_CONTAINS(errorOf([&] { mergeBenches(here.project, here.project.file()); }), "the project itself");
        VERIFY_CONTAINS(errorOf([&] { mergeBenches(here.project, Bench().project.file()); }), "has no bench results");
        there.project.database().execute("UPDATE measurements SET layers = '[1', id = id");
        VERIFY_CONTAINS(errorOf([&] { mergeBenches(here.project, there.project.file()); }), "a bench in it is damaged");
    }

    void typedWattsBelongToOneDevice()
    {
        const Bench bench;
        const Measurement cpu = store(bench.project, madeMeasurement("cpu", 4, 2));
        const Measurement gpu = store(bench.project, madeMeasurement("gpu", 4, 1));
        VERIFY_CONTAINS(errorOf([&] { enterPower(bench.project, {cpu, gpu}, enteredPower(30, {})); }), "one device");
        VERIFY_CONTAINS(errorOf([] { enteredPower(0, {}); }), "watts must be from");
        VERIFY_CONTAINS(errorOf([] { enteredPower(5, 6); }), "above those during the run");
        const Edit entry = enterPower(bench.project, {cpu}, enteredPower(30, {}));
        const Measurement read = measurementsOf(bench.project)[0];
        QCOMPARE(powerOriginText(read.power), "entered, wall");
        QCOMPARE(read.joulesPerImage(), Estimate({0.06}));
        undo(bench.project, entry);
        QVERIFY(measurementsOf(bench.project)[0] == cpu);
    }

    void aWallLogIsMatchedByTime()
    {
        const Bench bench;
        store(bench.project, madeMeasurement("cpu", 4, 2));
        store(bench.project, madeMeasurement("gpu", 4, 2, benchStart + 500));
        QCOMPARE(bench.importLog(-50, 90, 1).measurements, 1U);
        const Measurements rows = measurementsOf(bench.project);
        QCOMPARE(rows[0].power.watts->value, 55);
        QCOMPARE(rows[0].power.idleWatts, 20);
        QCOMPARE(powerOriginText(rows[0].power), "measured, wall");
        QVERIFY(!rows[1].power.watts);
    }

    void aWallLogThatCannotTellSaysWhy()
    {
        const Bench bench;
        store(bench.project, madeMeasurement("cpu", 4, 2));
        VERIFY_CONTAINS(errorOf([&] { std::ignore = bench.importLog(3600, 3700, 1); }), "from 2027-01-04 15:00:00 to");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = bench.importLog(-60, 90, 15); }), "needs at least 60 seconds");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = bench.importLog(0, 18, 1); }), "it has a gap");
        Measurement elsewhere = madeMeasurement("cpu", 4, 2);
        elsewhere.machine = "ute";
        store(bench.project, elsewhere);
        VERIFY_CONTAINS(errorOf([&] { std::ignore = bench.importLog(0, 40, 1); }), "several machines");
        QVERIFY(!measurementsOf(bench.project)[0].power.watts);
    }

    void figuresAreWrittenToThreeDigits()
    {
        QCOMPARE(figureText(Estimate{0.15349, 0.0011}), "0.153 ± 0.002");
        QCOMPARE(figureText(Estimate{6543.2, 20.1}), "6543 ± 21");
        QCOMPARE(figureText(Estimate{41.04}), "41.0");
        QCOMPARE(figureText(std::nullopt), "–");
    }

    void namesStayTextInTables()
    {
        Measurement row = madeMeasurement("cpu", 4, 1);
        row.device = "=50% & \\input{x}_#";
        const Comparison comparison = comparisonOf({row}, true);
        const std::string latex = latexOf(comparison);
        VERIFY_CONTAINS(latex, "=50\\% \\& \\textbackslash{}input\\{x\\}\\_\\#");
        VERIFY_CONTAINS(latex, "4 & 1.00\\,$\\pm$\\,0.13 & 2.00 &");
        VERIFY_CONTAINS(latex, "DE1-SoC, binary DenseNet-128-32 (published)");
        const Table table = benchTable(comparison);
        VERIFY_CONTAINS(csvLineOf(table, table.row(0)), "cpu,'=50%");
        QCOMPARE(table.row(1).values.size(), table.columns.size());
    }
};

QTEST_APPLESS_MAIN(TestBenches)
#include "tst_benches.moc"
