#pragma once

#include <QProcess>
#include <QTimer>

#include <optional>
#include <vector>

class QSettings;

namespace weedscope::ui {

/// The equivalent of a training, for a shell.
QString trainingCommand(const QStringList& arguments);

/// One run of the trainer, as a child process that never outlives this. A run that was stopped, even by closing the
/// window, waits to be resumed.
class Training : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t { None, Running, Stopped, Failed, Finished };

    struct Epoch {
        int number = 0;
        double loss = 0;
        double trainingAccuracy = 0;
        double validationAccuracy = 0;
    };

    struct Stage {
        /// "reading", "training" or "exporting"; empty until the trainer has started.
        QString name;
        double done = 0;
        std::optional<double> secondsLeft;
    };

    Training(QSettings& settings, QObject* parent);
    ~Training() override;

    [[nodiscard]] static bool isInstalled();

    /// With the arguments of `weedscope train`, which must have --out.
    void start(const QStringList& arguments);
    void stop();
    void resume();
    /// Forgets a run that is over, and deletes its checkpoint.
    void discard();

    [[nodiscard]] State state() const { return m_state; }
    [[nodiscard]] const QStringList& arguments() const { return m_arguments; }
    [[nodiscard]] QString modelFile() const;
    [[nodiscard]] QString modelName() const;
    /// Whether discarding it would lose an epoch or more.
    [[nodiscard]] bool hasCheckpoint() const;
    [[nodiscard]] const std::vector<Epoch>& epochs() const { return m_epochs; }
    /// 0 until the first is done.
    [[nodiscard]] int plannedEpochs() const { return m_plannedEpochs; }
    [[nodiscard]] const Stage& stage() const { return m_stage; }
    /// Why it failed; or, of a finished run, that some photos were left out.
    [[nodiscard]] const QString& problem() const { return m_problem; }

Q_SIGNALS:
    void stateChanged();
    void progressed();
    void epochsChanged();
    /// A line of the trainer's messages.
    void said(const QString& message);

private:
    void readResults();
    void readMessages();
    void end(int code, QProcess::ExitStatus status);
    void enter(State state, const QString& problem = {});
    [[nodiscard]] QString checkpointFile() const { return modelFile() + ".checkpoint"; }

    QSettings& m_settings;
    QStringList m_arguments;
    State m_state = State::None;
    std::vector<Epoch> m_epochs;
    int m_plannedEpochs = 0;
    Stage m_stage;
    QString m_problem;
    QString m_lastMessage;
    /// Runs from the request to stop until the trainer is killed.
    QTimer m_patience;
    bool m_stopping = false;
    QProcess m_process;
};

} // namespace weedscope::ui
