#include "engine/core/files.h"
#include "tests/remote/board_process.h"
#include "tests/support/fixtures.h"

#include <fmt/core.h>

using namespace weedscope;
using namespace weedscope::test;
using nlohmann::json;

namespace {

// Their results are several times what a pipe holds, so a run cannot end before the test has read on.
constexpr int photoCount = 2500;

bool awaitText(QProcess& process, QProcess::ProcessChannel channel, const char* text)
{
    process.setReadChannel(channel);
    while (!process.peek(mebibyte).contains(text))
        if (!process.waitForReadyRead(60000))
            return false;
    return true;
}

} // namespace

class TestBoardCommands : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    std::string m_photos = m_scratch.path("paddock");
    std::string m_photo = m_scratch.picture("one.png");
    std::string m_token = m_scratch.write("token", "open-sesame\n");

    [[nodiscard]] std::pair<std::string, std::string> certificateFor(const std::string& name,
                                                                     const std::string& host) const
    {
        const std::pair<std::string, std::string> files(m_scratch.path(name + ".pem"), m_scratch.path(name + ".key"));
        run({"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=board",
             "-addext", "subjectAltName=" + host, "-out", files.first, "-keyout", files.second},
            "openssl");
        return files;
    }

private Q_SLOTS:
    void initTestCase()
    {
        for (int i = 0; i < photoCount; ++i)
            m_scratch.picture(fmt::format("paddock/{:04}.jpg", i), {i % 256, i / 10, 7 * i % 256}, 16);
    }

    void init()
    {
        qputenv("WEEDSCOPE_SERVER_TIMEOUT", "600");
        qputenv("WEEDSCOPE_SERVER_RETRY", "600");
    }

    void startsAndEndsCleanly()
    {
        BoardProcess board;
        QVERIFY(board.address.starts_with("http://127.0.0.1:") && !board.address.ends_with(":0"));
        const Finished second = run({"--listen", board.place()}, "weedscope-board");
        QCOMPARE(second.code, 2);
        VERIFY_CONTAINS(second.err, "in use");
        VERIFY_CONTAINS(run({"check", "--engine", board.address}).out, "equals the reference");
        board.signal(SIGTERM);
        QCOMPARE(finish(board.process).code, 0);

        const Finished nobody = run({"classify", m_photo, "--engine", board.address});
        QCOMPARE(nobody.code, 2);
        VERIFY_CONTAINS(nobody.err, board.address + ": nothing answers there");
        VERIFY_CONTAINS(run({"--listen", "0.0.0.0:0"}, "weedscope-board").err, "needs a token");
        VERIFY_CONTAINS(run({"--token-file", m_scratch.write("blank", "\n")}, "weedscope-board").err, "one word");
    }

    void theTokenIsAskedForAndShownNowhere()
    {
        BoardProcess board({"--token-file", m_token});
        const std::string project = m_scratch.path("token.weedscope");
        VERIFY_CONTAINS(run({"classify", m_photo, "--engine", board.address}).err, "asks for a token");
        const Finished wrong = run(
            {"classify", m_photo, "--engine", board.address, "--token-file", m_scratch.write("bad", "shut-sesame")});
        VERIFY_CONTAINS(wrong.err, "refuses the token");
        const Finished right =
            run({"classify", m_photo, "--engine", board.address, "--token-file", m_token, "--project", project});
        QCOMPARE(right.code, 0);
        const Finished inAddress = run({"bench", "--engine", "http://me:open-sesame@" + board.place()});
        QCOMPARE(inAddress.code, 2);
        board.signal(SIGTERM);
        for (const Finished& each : {wrong, right, inAddress, finish(board.process)})
            QVERIFY((each.out + each.err).find("sesame") == std::string::npos);
        QVERIFY(readFile(project, mebibyte).find("sesame") == std::string::npos);
    }

    void tlsNeedsATrustedCertificateForTheHost()
    {
        const auto [certificate, key] = certificateFor("right", "IP:127.0.0.1");
        const auto [other, otherKey] = certificateFor("other", "DNS:shed.example");
        const BoardProcess board({"--certificate", certificate, "--key", key});
        QVERIFY(board.address.starts_with("https://"));
        VERIFY_CONTAINS(run({"check", "--engine", board.address}).err, "not trusted");
        VERIFY_CONTAINS(run({"check", "--engine", board.address, "--trust", other}).err, "not trusted");
        QCOMPARE(run({"check", "--engine", "http://" + board.place()}).code, 2);
        VERIFY_CONTAINS(run({"check", "--engine", board.address, "--trust", certificate}).out, "equals the reference");

        const BoardProcess elsewhere({"--certificate", other, "--key", otherKey});
        VERIFY_CONTAINS(run({"check", "--engine", elsewhere.address, "--trust", other}).err, "another host");
        VERIFY_CONTAINS(run({"--certificate", certificate, "--key", otherKey}, "weedscope-board").err,
                        "certificate's key");
    }

    void aKilledAndRestartedBoardLosesNothing()
    {
        BoardProcess board;
        QProcess client;
        start(client, {"classify", m_photos, "--engine", board.address, "--format", "json", "--threads", "1"});
        QVERIFY(awaitText(client, QProcess::StandardOutput, "0000.jpg"));
        board.kill();
        QVERIFY(awaitText(client, QProcess::StandardError, "trying again"));
        board.start();
        const Finished remote = finish(client);
        QCOMPARE(remote.code, 0);
        VERIFY_CONTAINS(remote.err, "is back");
        QCOMPARE(std::ssize(remote.json()["results"]), photoCount);
        QVERIFY(remote.json() == run({"classify", m_photos, "--format", "json"}).json());
    }

    void aRunThatGaveUpCanBeContinued()
    {
        qputenv("WEEDSCOPE_SERVER_RETRY", "0.2");
        BoardProcess board;
        const std::string project = m_scratch.path("lost.weedscope");
        QProcess client;
        start(client, {"classify", m_photos, "--engine", board.address, "--project", project, "--format", "json",
                       "--threads", "1"});
        QVERIFY(awaitText(client, QProcess::StandardOutput, "0000.jpg"));
        board.kill();
        const Finished lost = finish(client);
        QCOMPARE(lost.code, 2);
        VERIFY_CONTAINS(lost.err, "gave up");
        VERIFY_CONTAINS(lost.out, "\"stopped\": ");
        board.start();
        const json rest =
            run({"import", m_photos, "--engine", board.address, "--project", project, "--format", "json"}).json();
        QVERIFY(rest["added"] > 0 && rest["known"] > 0);
        QCOMPARE(rest["added"].get<int>() + rest["known"].get<int>(), photoCount);
    }

    void ctrlCEndsTheWaitForADeadBoard()
    {
        BoardProcess board;
        const std::string project = m_scratch.path("bench.weedscope");
        QProcess client;
        board.signal(SIGSTOP);
        start(client, {"bench", "--engine", board.address, "--project", project});
        QTRY_VERIFY_WITH_TIMEOUT(isThere(project), 60000);
        ::kill(static_cast<pid_t>(client.processId()), SIGINT);
        VERIFY_CONTAINS(finish(client).err, "cancelled");
    }

    void benchReportsTheBoardsSensor()
    {
        m_scratch.write("sys/class/hwmon/hwmon3/name", "ina226\n");
        m_scratch.write("sys/class/hwmon/hwmon3/update_interval", "2\n");
        m_scratch.write("sys/class/hwmon/hwmon3/power1_input", "4700000\n");
        qputenv("WEEDSCOPE_SYSFS", m_scratch.path("sys").c_str());
        const BoardProcess board;
        qunsetenv("WEEDSCOPE_SYSFS");
        const Finished bench =
            run({"bench", "--engine", board.address, "--batch", "2", "--seconds", "0.1", "--format", "json"});
        const json result = bench.json()["results"][0];
        QCOMPARE(result["watts"].get<double>(), 4.7);
        QVERIFY(result["power_origin"] == "measured" && result["power_scope"] == "board");
        QVERIFY(result["time_origin"] == "measured" && result["time_scope"] == "round trip");
    }

    void exportsForTritonAndOverwritesNothing()
    {
        const std::string onnx = readFile(bundledModelFile(), 64 * mebibyte);
        const std::string model = m_scratch.write("2 \"Weeds\": {a}.onnx", onnx);
        const std::filesystem::path folder = m_scratch.path("serving");
        const std::filesystem::path home = folder / "models/2__Weeds____a_";
        for (int round = 0; round < 2; ++round)
            QCOMPARE(run({"model", "export", model, "--triton", folder}).code, 0);
        QVERIFY(readFile(home / "1/model.onnx", 64 * mebibyte) == onnx);
        VERIFY_CONTAINS(readFile(home / "config.pbtxt", mebibyte), "name: \"2__Weeds____a_\"\n");
        VERIFY_CONTAINS(readFile(home / "labels.txt", mebibyte), "\nLantana\n");
        VERIFY_CONTAINS(readFile(folder / "2__Weeds____a_.kserve.yaml", mebibyte), "name: \"model-2--weeds----a\"\n");

        const std::filesystem::path mine = m_scratch.write("serving/deepweeds.kserve.yaml", "mine");
        const Finished refused = run({"model", "export", "--triton", folder});
        QCOMPARE(refused.code, 2);
        VERIFY_CONTAINS(refused.err, "there already");
        QVERIFY(readFile(mine, mebibyte) == "mine" && !isThere(folder / "models/deepweeds"));
    }
};

QTEST_GUILESS_MAIN(TestBoardCommands)
#include "tst_board_commands.moc"
