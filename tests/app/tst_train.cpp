#include "engine/core/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

using namespace weedscope;
using namespace weedscope::test;
namespace fs = std::filesystem;

class TestTrain : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    [[nodiscard]] std::vector<std::string> command(const std::string& out, const std::string& epochs = "24") const
    {
        return {"train",    m_scratch.path("train"),
                "--out",    m_scratch.path(out),
                "--epochs", epochs,
                "--format", "json",
                "--size",   "64",
                "--device", "cpu"};
    }

private Q_SLOTS:
    void initTestCase()
    {
        for (int i = 0; i < 20; ++i) {
            const auto name = [i](const char* colour) {
                return std::string(i < 15 ? "train/" : "fresh/") + colour + "/" + std::to_string(i) + ".png";
            };
            m_scratch.picture(name("green"), {70, 120 + 2 * i, 60}, 128);
            m_scratch.picture(name("red"), {130 + 2 * i, 80, 60}, 128);
            m_scratch.picture(name("blue"), {60, 90, 130 + 2 * i}, 128);
        }
        m_scratch.write("train/red/broken.jpg", "");
        m_scratch.picture("train/grey/only.png");
    }

    void learnsAndExportsAnIntegerModel()
    {
        const Finished finished = run(command("whole.onnx"));
        VERIFY_CONTAINS(finished.err, "broken.jpg: the file is empty");
        VERIFY_CONTAINS(finished.err, "the class 'grey' is left out");
        QCOMPARE(finished.code, 1);
        const QList<QByteArray> lines = QByteArray::fromStdString(finished.out).trimmed().split('\n');
        QCOMPARE(lines.size(), 24);
        const auto first = nlohmann::json::parse(lines.first());
        const auto last = nlohmann::json::parse(lines.last());
        QVERIFY2(last["epoch"] == 24 && last["loss"] < first["loss"] && last["validation_accuracy"] == 1,
                 finished.out.c_str());
        QVERIFY(!fs::exists(m_scratch.path("whole.onnx.checkpoint")));

        const auto evaluation =
            run({"evaluate", m_scratch.path("fresh"), "--model", m_scratch.path("whole.onnx"), "--format", "json"})
                .json();
        QVERIFY2(evaluation["images"] == 15 && evaluation["accuracy"] == 1, evaluation.dump().c_str());
    }

    void aKilledRunResumesToTheSameModel()
    {
        QProcess process;
        start(process, command("resumed.onnx"));
        QVERIFY(process.waitForReadyRead(-1));
        process.kill();
        process.waitForFinished();

        const Finished other = run(command("resumed.onnx", "25"));
        QCOMPARE(other.code, 2);
        VERIFY_CONTAINS(other.err, "comes from other photos or options");
        VERIFY_CONTAINS(run(command("resumed.onnx")).err, "resuming after epoch");
        QVERIFY(readFile(m_scratch.path("resumed.onnx"), mebibyte) == readFile(m_scratch.path("whole.onnx"), mebibyte));
    }

    void fineTuningLearnsNewClassesAndScoresTheOldModel()
    {
        for (int i = 0; i < 12; ++i) {
            m_scratch.picture("more/Green/" + std::to_string(i) + ".png", {70, 120 + 2 * i, 60}, 128);
            m_scratch.picture("more/yellow/" + std::to_string(i) + ".png", {170 + 2 * i, 160, 50}, 128);
        }
        const Finished finished =
            run({"train", m_scratch.path("more"), "--from", m_scratch.path("whole.onnx"), "--teacher",
                 m_scratch.path("whole.onnx"), "--out", m_scratch.path("tuned.onnx")});
        VERIFY_CONTAINS(finished.err, "the teacher does not know the class 'yellow'");
        QCOMPARE(run({"train", m_scratch.path("more"), "--from", m_scratch.path("whole.onnx"), "--out",
                      m_scratch.path("tuned.onnx"), "--epochs", "25", "--validation", "0.25"})
                     .code,
                 0);
        const auto provenance =
            run({"model", "info", m_scratch.path("tuned.onnx"), "--format", "json"}).json()["provenance"];
        QVERIFY2(provenance["validation_accuracy"] == "1.0000" && provenance["compared_with"] == "whole" &&
                     provenance["compared_classes"] == "1" && provenance["compared_accuracy"] == "0.5000",
                 provenance.dump().c_str());
    }

    void aFloatNetworkTrainsInPartsAndRunsWithoutAStatedNormalisation()
    {
        const std::string model = m_scratch.path("float.onnx");
        run({"train", m_scratch.path("train"), "--arch", "vehicles", "--size", "16", "--epochs", "30", "--memory",
             "0.001", "--out", model});
        const auto evaluation = run({"evaluate", m_scratch.path("fresh"), "--model", model, "--format", "json"}).json();
        QVERIFY2(evaluation["accuracy"] == 1, evaluation.dump().c_str());
        VERIFY_CONTAINS(run({"train", m_scratch.path("train"), "--from", model, "--out", m_scratch.path("a.onnx")}).err,
                        "only an integer model that weedscope trained");
    }

    void mistakesAreRefusedBeforeTraining()
    {
        m_scratch.picture("one/green/a.png");
        m_scratch.write("damaged.onnx.checkpoint", "half a file");
        VERIFY_CONTAINS(run({"train", m_scratch.path("one"), "--out", m_scratch.path("a.onnx")}).err,
                        "needs at least two");
        VERIFY_CONTAINS(run({"train", m_scratch.path("train"), "--out", m_scratch.path() / "absent/a.onnx"}).err,
                        "a.onnx: cannot be written");
        const auto refusalOf = [&](std::vector<std::string> options) {
            options.insert(options.begin(), {"train", m_scratch.path("train"), "--out", m_scratch.path("a.onnx")});
            const Finished finished = run(options);
            return finished.code == 2 ? finished.err : "";
        };
        m_scratch.write("cut.safetensors", "half a file");
        VERIFY_CONTAINS(refusalOf({"--arch", "vgg"}), "the bundled architectures are: cifar100");
        VERIFY_CONTAINS(refusalOf({"--arch", "vgg16", "--size", "16"}), "use a larger size");
        VERIFY_CONTAINS(refusalOf({"--from", m_scratch.path("cut.safetensors")}), "takes no pretrained weights");
        VERIFY_CONTAINS(refusalOf({"--from", m_scratch.path("cut.safetensors"), "--arch", "deepweeds-accurate"}),
                        "cut.safetensors: this is not a safetensors file");
        VERIFY_CONTAINS(run(command("damaged.onnx")).err, "the checkpoint is damaged");
    }
};

QTEST_GUILESS_MAIN(TestTrain)
#include "tst_train.moc"
