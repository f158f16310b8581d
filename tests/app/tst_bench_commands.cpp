#include "engine/core/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/made_bench.h"
#include "tests/support/program.h"

#include <QImage>

using namespace weedscope;
using namespace weedscope::test;
using nlohmann::json;
using Arguments = std::vector<std::string>;

namespace {

Arguments operator+(Arguments first, const Arguments& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Finished runWith(const char* variable, const std::filesystem::path& value, const Arguments& arguments)
{
    QProcessEnvironment environment;
    environment.insert(variable, QString::fromStdString(value));
    QProcess process;
    process.setProcessEnvironment(environment);
    start(process, arguments);
    return finish(process);
}

std::string textOfPdf(const std::filesystem::path& file)
{
    return run({"-layout", file, "-"}, "pdftotext").out;
}

} // namespace

class TestBenchCommands : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Arguments m_quickBench = {"bench", "--seconds", "0.02", "--repeats", "2", "--format", "json"};

    std::string madeProject(const std::string& name)
    {
        const Project project(m_scratch.path(name + ".weedscope"), Project::Mode::CreateIfNew);
        for (const int batch : {4, 32}) {
            store(project, madeMeasurement("cpu", batch, 2));
            store(project, madeMeasurement("gpu", batch, 1, benchStart + 100));
        }
        return project.file();
    }

private Q_SLOTS:
    void withoutASensorPowerIsUnavailable()
    {
        const std::string project = m_scratch.path("bench.weedscope");
        const Finished finished = runWith("WEEDSCOPE_SYSFS", m_scratch.path("empty/sys"),
                                          m_quickBench + Arguments{"--engine", "abacus", "--engine", "cpu", "--batch",
                                                                   "1,3", "--threads", "1", "--project", project});
        QCOMPARE(finished.code, 1);
        VERIFY_CONTAINS(finished.err, "there is no engine 'abacus'");
        const json results = finished.json()["results"];
        QCOMPARE(results.size(), 2U);
        const json& last = results[1];
        QVERIFY(last["engine"] == "cpu" && last["batch"] == 3 && last["threads"] == 1 && last["ms_per_image"] > 0 &&
                last["p99_ms"] >= last["ms_per_image"] && last["time_origin"] == "measured");
        QVERIFY(last.at("watts").is_null() && last.at("joules_per_image").is_null() &&
                last["power_origin"] == "unavailable");
        VERIFY_CONTAINS(last["power_reason"].get<std::string>(), "wall meter");
        QVERIFY(last["equals_reference"] == true && last["layers"].size() == 16 && last.at("accuracy").is_null());
        QVERIFY(run({"compare", "--project", project, "--format", "json"}).json()["results"] == results);

        const std::string samples = m_scratch.path("samples.csv");
        QCOMPARE(run({"compare", "--project", project, "--as", "samples", "--out", samples}).code, 0);
        QCOMPARE(std::ranges::count(readFile(samples, 100 * mebibyte), '\n'),
                 1 + results[0]["samples"].get<int>() + last["samples"].get<int>());
    }

    void aSensorGivesEnergy()
    {
        m_scratch.write("board/sys/class/hwmon/hwmon3/name", "ina226\n");
        m_scratch.write("board/sys/class/hwmon/hwmon3/update_interval", "2\n");
        m_scratch.write("board/sys/class/hwmon/hwmon3/power1_input", "4700000\n");
        const json result =
            runWith("WEEDSCOPE_SYSFS", m_scratch.path("board/sys"), m_quickBench + Arguments{"--batch", "2"})
                .json()["results"][0];
        QCOMPARE(result["watts"].get<double>(), 4.7);
        QCOMPARE(result["joules_per_image"].get<double>(), 4.7 / result["images_per_second"].get<double>());
        QVERIFY(result["power_origin"] == "measured" && result["power_scope"] == "board");
    }

    void labelsGiveAccuracyAndStages()
    {
        const std::string photo = m_scratch.picture("set/a.png");
        const std::string named = run({"classify", photo, "--format", "json"}).json()["results"][0]["label"];
        m_scratch.picture("set/b.png");
        m_scratch.write("set/c.png", "");
        const std::string labels =
            m_scratch.write("set/labels.csv", "file,label\na.png," + named + "\nb.png," +
                                                  (named == "Lantana" ? "Negative" : "Lantana") + "\nc.png,Lantana\n");
        const Finished finished =
            run(m_quickBench + Arguments{"--batch", "5", "--labels", labels, "--engine", "cpu", "--engine", "gpu"});
        QCOMPARE(finished.code, 1);
        QCOMPARE(finished.json()["failed"].size(), 1U);
        const json results = finished.json()["results"];
        QCOMPARE(results.size(), 2U);
        for (const json& result : results)
            QVERIFY(result["accuracy"] == 0.5 && result["judged"] == 2 && result["decode_ms"] > 0 &&
                    result["compute_ms"] > 0 && result["equals_reference"] == true);
    }

    void gpuNamesPhotosAndTilesAsCpuDoes()
    {
        for (int i = 0; i < 70; ++i)
            m_scratch.picture("many/" + std::to_string(i) + ".png", {3 * i, 140, 50}, 64 + i);
        m_scratch.write("many/33.jpg", "");
        for (const Arguments& how : {Arguments{m_scratch.path("many")},
                                     {m_scratch.picture("wide.png", {9, 99, 9}, 700), "--tile-size", "64"}}) {
            const Arguments classify = Arguments{"classify", "--format", "json"} + how;
            const Finished onCpu = run(classify);
            QVERIFY(onCpu.json()["results"].size() >= 70);
            QCOMPARE(run(classify + Arguments{"--engine", "gpu"}).out, onCpu.out);
        }
    }

    void simulatedTimesSaySo()
    {
        const std::string project = m_scratch.path("simulated.weedscope");
        const json result = run(m_quickBench + Arguments{"--engine", "fpga-sim", "--batch", "2", "--project", project})
                                .json()["results"][0];
        QVERIFY(result["time_origin"] == "simulated" && result["power_origin"] == "unavailable" &&
                result["equals_reference"] == true);
        QCOMPARE(result["ms_per_image"].get<double>(), result["cycles_per_image"].get<double>() / 100'000);
        VERIFY_CONTAINS(run({"compare", "--project", project}).out, "Zynq-7020 (simulated)");
        VERIFY_CONTAINS(run({"compare", "--project", project, "--watts", "5"}).err, "the power of the simulator");
        VERIFY_CONTAINS(run({"check", "--engine", "fpga"}).err, "there is no UIO device");
    }

    void withoutADriverTheRestWorks()
    {
        const std::filesystem::path none = m_scratch.write("vendors/none.txt", "").parent_path();
        const json engines = runWith("OCL_ICD_VENDORS", none, {"devices", "--format", "json"}).json()["engines"];
        const auto gpu = std::ranges::find_if(engines, [](const json& engine) { return engine["id"] == "gpu"; });
        QVERIFY(gpu != engines.end() && (*gpu)["available"] == false);
        const Finished refused =
            runWith("OCL_ICD_VENDORS", none, {"classify", m_scratch.picture("one.png"), "--engine", "gpu"});
        QVERIFY(refused.code == 2 && refused.out.empty());
        VERIFY_CONTAINS(refused.err, (*gpu)["reason"].get<std::string>());
        QCOMPARE(runWith("OCL_ICD_VENDORS", none, {"check"}).code, 0);
    }

    void checkGoesLayerByLayer()
    {
        const Finished finished = run({"check", "--engine", "gpu", m_scratch.picture("one.png"), "--format", "json"});
        QCOMPARE(finished.code, 0);
        const json result = finished.json();
        QVERIFY(result["equal"] == true && result["pictures"] == 1 && result["layers"].back()["equal_values"] == 9);
        QCOMPARE(run({"check", m_scratch.write("bad.jpg", "")}).code, 2);
    }

    void wattsAreEnteredForOneDevice()
    {
        const Arguments compare = {"compare", "--project", madeProject("watts"), "--format", "json"};
        VERIFY_CONTAINS(run(compare + Arguments{"--watts", "30"}).err, "one device");
        QCOMPARE(run(compare + Arguments{"--watts", "30", "--engine", "gpu", "--batch", "32"}).code, 0);
        const json results = run(compare).json()["results"];
        QVERIFY(results[3]["joules_per_image"] == 0.03 && results[3]["power_origin"] == "entered" &&
                results[2]["watts"].is_null());
        QVERIFY(run(m_quickBench + Arguments{"--batch", "1", "--watts", "25"}).json()["results"][0]["power_origin"] ==
                "entered");

        std::string log = "Zeit;Power (W)\n";
        for (int second = 10; second < 40; ++second)
            log += "04.01.2027 15:00:" + std::to_string(second) + ";41,5\n";
        const Finished logged =
            run(compare + Arguments{"--wall-log", m_scratch.write("log.csv", log), "--utc-offset", "+01:00"});
        QVERIFY2(logged.code == 0 && logged.json()["results"][0]["watts"] == 41.5, logged.err.c_str());
    }

    void projectsAreMerged()
    {
        const Finished finished = run({"compare", "--project", m_scratch.path("all.weedscope"), "--format", "json",
                                       "--merge", madeProject("theirs"), m_scratch.write("notes.txt", "hello")});
        QCOMPARE(finished.code, 1);
        VERIFY_CONTAINS(finished.err, "notes.txt: this is not a weedscope project");
        QCOMPARE(finished.json()["results"].size(), 4U);
    }

    void everyExportIsWritten()
    {
        const std::string project = madeProject("exports");
        const auto write = [&](const std::string& name, const Arguments& more = {}) {
            return run(Arguments{"compare", "--project", project, "--out", m_scratch.path(name)} + more);
        };
        VERIFY_CONTAINS(write("power.png", {"--plot", "power"}).err, "Power is unavailable: no sensor");
        VERIFY_CONTAINS(write("table.doc").err, "must end in");
        QCOMPARE(write("layers.png", {"--plot", "layers"}).code, 0);
        QVERIFY(QImage(QString::fromStdString(m_scratch.path("layers.png"))).width() > 2000);
        QCOMPARE(write("time.pdf", {"--plot", "time", "--published"}).code, 0);
        VERIFY_CONTAINS(textOfPdf(m_scratch.path("time.pdf")), "Titan V, binary VGG-16 (published)");
        QCOMPARE(write("table.tex").code, 0);
        VERIFY_CONTAINS(readFile(m_scratch.path("table.tex"), mebibyte), "\\textbf{The gpu}");
        QCOMPARE(write("layers.csv", {"--as", "layers"}).code, 0);
        VERIFY_CONTAINS(readFile(m_scratch.path("layers.csv"), mebibyte), ",head,0.75,measured");

        const std::string report = m_scratch.path("report.pdf");
        const Arguments exportReport = {"export", "--project", project, "--as", "pdf", "--out", report};
        QCOMPARE(run(exportReport).code, 0);
        VERIFY_CONTAINS(textOfPdf(report), "Time per layer, batch 32");
        run({"classify", m_scratch.picture("one.png"), "--project", project});
        run(exportReport);
        QVERIFY(QString::fromStdString(textOfPdf(report))
                    .contains(QRegularExpression("Weed survey.*Devices compared",
                                                 QRegularExpression::DotMatchesEverythingOption)));
        run(exportReport + Arguments{"--no-comparison"});
        QVERIFY(textOfPdf(report).find("Devices compared") == std::string::npos);
    }
};

QTEST_GUILESS_MAIN(TestBenchCommands)
#include "tst_bench_commands.moc"
