#include "storage/export/destination.h"
#include "storage/export/survey_tables.h"
#include "storage/export/table_files.h"
#include "storage/survey/reviewing.h"
#include "tests/support/made_survey.h"
#include "tests/support/program.h"

#include <opencv2/imgcodecs.hpp>

using namespace weedscope;
using namespace weedscope::test;
using nlohmann::json;
namespace fs = std::filesystem;

namespace {

std::string bytesOf(const fs::path& file)
{
    return readFile(file, 100 * mebibyte);
}

} // namespace

class TestExports : public QObject {
    Q_OBJECT

    MadeSurvey m_made{{{"north/a.jpg", Lantana, 0.875, Offset{55, 55}, "2026-03-01T10:00:00"},
                       {"south/a.jpg", Negative, 0.625, Offset{5, 5}, "2026-03-09T10:00:00"},
                       {"south/A.png", Parthenium, 0.25, Offset{25, 5}, "2026-03-09T10:00:00"},
                       {"=1+1 <b>é.jpg", Parthenium, 0.75}}};

    [[nodiscard]] Finished exportTo(const std::string& kind, const std::string& out, std::vector<std::string> more = {},
                                    const QProcessEnvironment& environment = {}) const
    {
        more.insert(more.begin(),
                    {"export", "--project", m_made.file, "--as", kind, "--out", m_made.scratch.path(out)});
        QProcess process;
        process.setProcessEnvironment(environment);
        start(process, more);
        return finish(process);
    }

    [[nodiscard]] std::string exported(const std::string& kind, const std::string& out,
                                       const std::vector<std::string>& more = {}) const
    {
        const Finished finished = exportTo(kind, out, more);
        return finished.code == 0 ? m_made.scratch.path(out).string() : throw Error(finished.err);
    }

    // As LibreOffice shows it, with text in quotes.
    [[nodiscard]] std::string inLibreOffice(const fs::path& file) const
    {
        run({"-env:UserInstallation=file://" + m_made.scratch.path("office").string(), "--headless", "--convert-to",
             "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true", "--outdir", m_made.scratch.path("read"), file},
            "soffice");
        return bytesOf(m_made.scratch.path("read") / file.filename().replace_extension(".csv"));
    }

private Q_SLOTS:
    void initTestCase()
    {
        review(m_made.project, m_made.survey, Records{m_made.ref("south/a.jpg")}, {false, "../<i>Burr", "=1+1"});
    }

    void spreadsheetsKeepTextAsText()
    {
        const std::string csv = exported("csv", "table.csv");
        VERIFY_CONTAINS(bytesOf(csv), "\nnorth/a.jpg,Lantana,model,false,Lantana,0.875,,-19.2495");
        VERIFY_CONTAINS(inLibreOffice(csv), "0.625,\"'=1+1\",");
        VERIFY_CONTAINS(bytesOf(csv), "\n./=1+1 <b>é.jpg,");
        const std::string sheet = inLibreOffice(exported("xlsx", "book.xlsx"));
        VERIFY_CONTAINS(sheet, R"("south/a.jpg","../<i>Burr","review",FALSE,"Negative",0.625,"=1+1",)");
        VERIFY_CONTAINS(sheet, "\n\"=1+1 <b>é.jpg\",");
    }

    void gisFormatsAreReadByOgrinfo()
    {
        for (const std::string& file : {exported("geojson", "points.geojson"), exported("shapefile", "points.shp"),
                                        exported("shapefile", "shapes")}) {
            const std::string info = run({"-ro", "-al", file}, "ogrinfo").out;
            for (const char* part : {"Feature Count: 4", "WGS 84", "file (String) = =1+1 <b>é.jpg",
                                     "source (String) = review", "POINT (146.5005", "confidence (Real) = 0.875"})
                VERIFY_CONTAINS(info, part);
        }
        QVERIFY(json::parse(bytesOf(m_made.scratch.path("points.geojson")))["features"][3].at("geometry").is_null());
    }

    void treatmentPolygonsHaveTheirHectares()
    {
        const std::string field = m_made.scratch.write("field.geojson", boundaryText({0, 0}, {100, 100}));
        for (const char* name : {"spray.shp", "spray.geojson"}) {
            VERIFY_CONTAINS(
                exportTo("treatment", name, {"--boundary", field, "--buffer", "6", "--spray", "lantana"}).err,
                "spray 0.0500 ha; unsure 0.0100 ha; clear 0.0100 ha; unsurveyed 0.9300 ha");
            const std::string query =
                "SELECT CAST(round(sum(ST_Area(geometry, 1))) AS INT) AS metres FROM spray WHERE state = 'spray'";
            VERIFY_CONTAINS(run({"-ro", "-dialect", "sqlite", "-sql", query, m_made.scratch.path(name)}, "ogrinfo").out,
                            "= 500\n");
        }
        VERIFY_CONTAINS(exportTo("treatment", "spray.shp", {"--species", "Lantana"}).err, "--spray chooses");
        VERIFY_CONTAINS(exportTo("treatment", "field.geojson", {"--boundary", field}).err, "a layer of the map");
        const std::string other = m_made.scratch.write("other.geojson", boundaryText({200, 0}, {300, 100}));
        VERIFY_CONTAINS(exportTo("treatment", "spray.shp", {"--boundary", other}).err,
                        "outside the boundary, and not counted: 3");
    }

    void theReportHasEverySection()
    {
        const std::string pdf = exported("pdf", "report.pdf",
                                         {"--cell", "10", "--backdrop",
                                          madeGeoTiff(m_made.scratch, {-19.25, 146.5, -19.249, 146.501}, {0, 0, 255})});
        const std::string text = run({pdf, "-"}, "pdftotext").out;
        for (const char* part :
             {"from 1 March 2026 to 9 March 2026", "Lantana camara", "../<i>Burr", "The model made (0123) on CPU",
              "Map", "Spray 0.0200 ha", "Accuracy of the model", "=1+1 <b>é.jpg", "Model, unsure: 25%", "Reviewed"})
            VERIFY_CONTAINS(text, part);
        QCOMPARE(run({"-png", "-r", "40", "-f", "2", "-singlefile", pdf, m_made.scratch.path("page")}, "pdftoppm").code,
                 0);
        cv::Mat backdrop;
        cv::inRange(cv::imread(m_made.scratch.path("page.png")), cv::Scalar(220, 0, 0), cv::Scalar(255, 40, 40),
                    backdrop);
        QVERIFY(cv::countNonZero(backdrop) > 2000);
        VERIFY_CONTAINS(run({exported("pdf", "part.pdf", {"--species", "Lantana"}), "-"}, "pdftotext").out,
                        "only a part of the survey: Lantana");
    }

    void plotsAreSavedAsPngAndPdf()
    {
        for (const std::string kind : {"map", "chart", "matrix"}) {
            QVERIFY(cv::imread(exported(kind, kind + ".png")).cols > 1000);
            VERIFY_CONTAINS(run({exported(kind, kind + ".pdf"), "-"}, "pdftotext").out, "../<i>Burr");
        }
        VERIFY_CONTAINS(run({exported("map", "two.pdf", {"--show", "density", "--days", "2026-03-01,2026-03-09"}), "-"},
                            "pdftotext")
                            .out,
                        "2026-03-09: Share of");
    }

    void datasetsKeepNamesakesApart()
    {
        const fs::path folders = exported("folders", "sorted");
        QCOMPARE(bytesOf(folders / "Lantana/north/a.jpg"), bytesOf(m_made.scratch.path("photos/north/a.jpg")));
        QCOMPARE(bytesOf(folders / "_.__i_Burr/south/a.jpg"), bytesOf(m_made.scratch.path("photos/south/a.jpg")));
        VERIFY_CONTAINS(bytesOf(folders / "labels.csv"),
                        "\nUnsure/Parthenium/south/A_2.png,Unsure,model,true,Parthenium,");

        const fs::path set = exported("fiftyone", "set");
        const json labels = json::parse(bytesOf(set / "labels.json"));
        QVERIFY(labels["labels"].size() == 4 && labels["labels"]["north/a"]["confidence"] == 0.875 &&
                labels["labels"]["south/a"]["attributes"]["label_source"] == "review");
        QVERIFY(labels["classes"][labels["labels"]["south/A_2"]["label"].get<int>()] == "Unsure");
        QCOMPARE(bytesOf(set / "data/south/A_2.png"), bytesOf(m_made.scratch.path("photos/south/A.png")));
    }

    void tilesAreExportedOneByOne()
    {
        MadeSurvey tiled({});
        tiled.addRun({{"frame.png"}}, 64);
        QCOMPARE(
            run({"export", "--project", tiled.file, "--as", "folders", "--out", tiled.scratch.path("sorted")}).code, 0);
        QCOMPARE(cv::norm(cv::imread(tiled.scratch.path("sorted/Negative/frame_x64_y0.png")),
                          cv::imread(tiled.scratch.path("photos/frame.png"))({64, 0, 64, 64})),
                 0.0);
        run({"export", "--project", tiled.file, "--as", "weedcoco", "--out", tiled.scratch.path("coco.json")});
        const json coco = json::parse(bytesOf(tiled.scratch.path("coco.json")));
        QVERIFY(coco["images"].size() == 1 && coco["annotations"].size() == 4 &&
                coco["annotations"][1]["bbox"] == json({64, 0, 64, 64}) && coco["categories"][1]["name"] == "none");
    }

    void weedCocoInventsNothing()
    {
        const Finished bare = exportTo("weedcoco", "coco.json");
        QCOMPARE(bare.code, 0);
        VERIFY_CONTAINS(bare.err, "license, crop_type, bbch_growth_range, soil_colour");
        json coco = json::parse(bytesOf(m_made.scratch.path("coco.json")));
        QVERIFY(coco["agcontexts"] == json::parse(R"([{"id": 0}])") && coco["info"]["metadata"].empty());
        QVERIFY(coco["categories"][coco["annotations"][0]["category_id"].get<int>()]["name"] == "weed: lantana camara");

        const std::string context = m_made.scratch.write(
            "context.json",
            R"({"Soil colour": "Dark brown", "agcontext": {"bbch_growth_range": "10-20", "run_id": 4, "ground_speed": "1,5"},)"
            R"("info": {"metadata": {"creator": [{"@type": "Organization", "name": "A farm"}]}}, "cropped_to_plant": false})");
        VERIFY_CONTAINS(exportTo("weedcoco", "coco.json", {"--context", context}).err,
                        "description, datePublished, license, crop_type, surface_cover,");
        coco = json::parse(bytesOf(m_made.scratch.path("coco.json")));
        QVERIFY(
            coco["agcontexts"][0] ==
            json::parse(
                R"({"id": 0, "soil_colour": "dark_brown", "bbch_growth_range": {"min": 10, "max": 20}, "ground_speed": 1.5, "cropped_to_plant": false})"));
        QVERIFY(coco["info"]["metadata"]["creator"][0]["@type"] == "Organization");
        VERIFY_CONTAINS(
            exportTo("weedcoco", "coco.json", {"--context", m_made.scratch.write("bad.json", R"({"lighting": "dim"})")})
                .err,
            "bad.json: lighting is \"dim\", and must be one of: natural, artificial");
    }

    void anAmbiguousDateIsRefused()
    {
        const std::string context = m_made.scratch.write("date.json", R"({"datePublished": "09/03/2026"})");
        VERIFY_CONTAINS(exportTo("weedcoco", "coco.json", {"--context", context}).err,
                        "must be a date with its year first");
    }

    void aGermanLocaleChangesNothing()
    {
        QCOMPARE(run({"-i", "de_DE", "-f", "UTF-8", m_made.scratch.path("locales/de_DE.UTF-8")}, "localedef").code, 0);
        QProcessEnvironment german;
        german.insert("LOCPATH", QString::fromStdString(m_made.scratch.path("locales")));
        german.insert("LC_ALL", "de_DE.UTF-8");
        for (const auto& [kind, out] : {std::pair("csv", "same.csv"),
                                        {"geojson", "same.geojson"},
                                        {"weedcoco", "same.json"},
                                        {"map", "same.png"},
                                        {"pdf", "same.pdf"}}) {
            const auto contentOf = [](const std::string& file) {
                return file.ends_with(".pdf") ? run({file, "-"}, "pdftotext").out : bytesOf(file);
            };
            const std::string plain = contentOf(exported(kind, out));
            QCOMPARE(exportTo(kind, out, {}, german).code, 0);
            QVERIFY2(contentOf(m_made.scratch.path(out)) == plain, kind);
        }

        // In the window, the C library has the user's locale.
        const Records records = select(m_made.survey);
        qputenv("LOCPATH", german.value("LOCPATH").toUtf8());
        QVERIFY(std::setlocale(LC_NUMERIC, "de_DE.UTF-8") != nullptr);
        writeXlsx({recordTable(m_made.survey, records)}, m_made.scratch.path("german.xlsx"));
        QVERIFY(std::setlocale(LC_NUMERIC, "C") != nullptr);
        qunsetenv("LOCPATH");
        VERIFY_CONTAINS(inLibreOffice(m_made.scratch.path("german.xlsx")), R"("Lantana",0.875,)");
    }

    void nothingOfValueIsWrittenOver()
    {
        const std::string photo = bytesOf(m_made.scratch.path("photos/south/A.png"));
        fs::create_symlink(m_made.scratch.path("photos/south/A.png"), m_made.scratch.path("link.csv"));
        m_made.scratch.write("mine/notes.txt", "keep");
        m_made.scratch.picture("mine/new.png");
        m_made.scratch.write(exported("folders", "resorted") + "/Lantana/added.txt", "keep");
        for (const auto& [kind, out, reason] : {std::tuple("map", "photos/south/A.png", "a photo of the project"),
                                                {"chart", "mine/new.png", "a photo or a project"},
                                                {"csv", "link.csv", "a photo of the project"},
                                                {"csv", "farm.weedscope", "the project"},
                                                {"folders", "photos", "a photo of the project"},
                                                {"fiftyone", "mine", "other files in it"},
                                                {"folders", "resorted", "added.txt' has been added"}}) {
            const Finished refused = exportTo(kind, out);
            QCOMPARE(refused.code, 2);
            VERIFY_CONTAINS(refused.err, reason);
        }
        QCOMPARE(bytesOf(m_made.scratch.path("photos/south/A.png")), photo);
        QVERIFY(fs::exists(exported("folders", "again") + "/Parthenium"));
        QVERIFY(!fs::exists(exported("folders", "again", {"--species", "Lantana"}) + "/Parthenium"));
    }

    void aFailedOrCancelledExportLeavesTheOldOne()
    {
        const fs::path old = m_made.scratch.write("kept/old.pdf", "old");
        QCOMPARE(exportTo("map", "kept/old.pdf", {"--text", "<b>"}).code, 2);
        const std::stop_source stop;
        const Progress cancelling{[&](std::size_t /*done*/, std::size_t /*total*/) { stop.request_stop(); },
                                  stop.get_token()};
        const Records records = select(m_made.survey);
        const auto write = [&](const fs::path& staged) {
            writeCsv(watched(recordTable(m_made.survey, records), cancelling), staged);
        };
        QCOMPARE(errorOf([&] { Destination(m_made.project, old, Destination::Kind::Picture).fill(write); }),
                 "cancelled");
        QCOMPARE(bytesOf(old), "old");
        QCOMPARE(std::distance(fs::directory_iterator(old.parent_path()), {}), 1);
    }
};

QTEST_GUILESS_MAIN(TestExports)
#include "tst_exports.moc"
