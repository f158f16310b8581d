#include "ui/train/training.h"

#include "engine/core/files.h"
#include "ui/session/paths.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QSettings>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>

namespace weedscope::ui {
namespace {

constexpr const char* unfinishedKey = "train/unfinished";
constexpr int patienceMs = 2000;

QString shellWord(QString word)
{
    static const QRegularExpression plain(QRegularExpression::anchoredPattern(R"([\w@%+=:,./-]+)"));
    return plain.match(word).hasMatch() ? word : '\'' + word.replace('\'', R"('\'')") + '\'';
}

} // namespace

QString trainingCommand(const QStringList& arguments)
{
    QString command = "weedscope train";
    for (const QString& argument : arguments)
        command += ' ' + shellWord(argument);
    return command;
}

Training::Training(QSettings& settings, QObject* parent)
    : QObject(parent)
    , m_settings(settings)
    , m_arguments(settings.value(unfinishedKey).toStringList())
{
    if (hasCheckpoint() && !QFile::exists(modelFile()))
        m_state = State::Stopped;
    else
        m_arguments.clear();
    m_process.setChildProcessModifier([] {
        // It ends also if the window crashes or is killed, and gives way to the window while it lives.
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::setpriority(PRIO_PROCESS, 0, 10);
    });
    m_patience.setSingleShot(true);
    m_patience.callOnTimeout(&m_process, &QProcess::kill);
    connect(&m_process, &QProcess::readyReadStandardOutput, this, &Training::readResults);
    connect(&m_process, &QProcess::readyReadStandardError, this, &Training::readMessages);
    connect(&m_process, &QProcess::finished, this, &Training::end);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            enter(State::Failed, tr("%1 cannot be started").arg(m_process.program()));
    });
}

Training::~Training()
{
    // Its checkpoint is whole at every moment.
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished(patienceMs);
}

bool Training::isInstalled()
{
    return isThere(programFolder() / "weedscope-train");
}

QString Training::modelFile() const
{
    return m_arguments.value(m_arguments.indexOf("--out") + 1);
}

QString Training::modelName() const
{
    return QFileInfo(modelFile()).completeBaseName();
}

bool Training::hasCheckpoint() const
{
    return !m_arguments.isEmpty() && QFile::exists(checkpointFile());
}

void Training::start(const QStringList& arguments)
{
    if (m_state == State::Running)
        return;
    m_arguments = arguments;
    m_settings.setValue(unfinishedKey, arguments);
    m_settings.sync();
    m_epochs.clear();
    m_plannedEpochs = 0;
    Q_EMIT epochsChanged();
    // If this fails, the trainer says so.
    QFileInfo(modelFile()).dir().mkpath(".");
    resume();
}

void Training::resume()
{
    if (m_state == State::Running || m_arguments.isEmpty())
        return;
    m_stage = {};
    m_lastMessage.clear();
    m_stopping = false;
    enter(State::Running);
    m_process.start(toText(programFolder() / "weedscope"),
                    QStringList{"train"} + m_arguments + QStringList{"--format", "json", "--progress"});
}

void Training::stop()
{
    if (m_state != State::Running || std::exchange(m_stopping, true))
        return;
    m_process.terminate();
    m_patience.start(patienceMs);
}

void Training::discard()
{
    if (m_state == State::Running)
        return;
    if (hasCheckpoint())
        QFile::remove(checkpointFile());
    m_arguments.clear();
    m_settings.remove(unfinishedKey);
    enter(State::None);
}

void Training::readResults()
{
    m_process.setReadChannel(QProcess::StandardOutput);
    bool anyEpoch = false;
    while (m_process.canReadLine()) {
        const QJsonObject line = QJsonDocument::fromJson(m_process.readLine()).object();
        if (line.contains("stage")) {
            const QJsonValue left = line["seconds_left"];
            m_stage = {line["stage"].toString(), line["done"].toDouble(),
                       left.isDouble() ? std::optional(left.toDouble()) : std::nullopt};
        } else if (const int number = line["epoch"].toInt(); number > 0) {
            // A resumed run tells its earlier epochs again.
            while (!m_epochs.empty() && m_epochs.back().number >= number)
                m_epochs.pop_back();
            m_epochs.push_back({number, line["loss"].toDouble(qQNaN()), line["training_accuracy"].toDouble(qQNaN()),
                                line["validation_accuracy"].toDouble(qQNaN())});
            m_plannedEpochs = std::max(number, line["epochs"].toInt());
            anyEpoch = true;
        }
    }
    if (anyEpoch)
        Q_EMIT epochsChanged();
    Q_EMIT progressed();
}

void Training::readMessages()
{
    static const QRegularExpression sender("^weedscope: ");
    m_process.setReadChannel(QProcess::StandardError);
    while (m_process.canReadLine()) {
        const QString line = QString::fromUtf8(m_process.readLine()).trimmed();
        // The libraries and the parser of options write lines of their own, the first of which says most.
        if (line.contains(sender) || m_lastMessage.isEmpty())
            m_lastMessage = QString(line).remove(sender);
        Q_EMIT said(QString(line).remove(sender));
    }
}

void Training::end(int code, QProcess::ExitStatus status)
{
    m_patience.stop();
    readResults();
    readMessages();
    const bool exited = status == QProcess::NormalExit;
    // A stop may come just after the model is written.
    if (QFile::exists(modelFile()) && (exited ? code <= 1 : !hasCheckpoint())) {
        m_settings.remove(unfinishedKey);
        enter(State::Finished, exited && code == 1 ? tr("Some photos were left out; Messages names them.") : QString());
    } else if (m_stopping) {
        enter(State::Stopped);
    } else {
        enter(State::Failed, exited && !m_lastMessage.isEmpty()
                                 ? m_lastMessage
                                 : tr("The trainer crashed or was ended from outside, perhaps for want of memory."));
    }
}

void Training::enter(State state, const QString& problem)
{
    m_state = state;
    m_problem = problem;
    Q_EMIT stateChanged();
}

} // namespace weedscope::ui
