#pragma once

#include "ui/session/jobs.h"

#include "ui/session/engine_list.h"

#include <QWidget>

class QComboBox;
class QSettings;

namespace weedscope::ui {

class LookChooser;
class ModelList;

/// The model, the engine and the way to look for the next run.
class RunChooser : public QWidget {
    Q_OBJECT

public:
    RunChooser(ModelList& models, EngineList& engines, QSettings& settings);

    [[nodiscard]] RunChoice choice() const;
    /// With tiles of the chosen size, even if they are not chosen.
    [[nodiscard]] RunChoice tiledChoice() const;
    [[nodiscard]] LookChooser& look() const { return *m_look; }
    /// A model that is not in the list joins it. Its normalisation is asked for if that is needed, or else if `asks`.
    void chooseModel(const QString& nameOrFile, bool asks = false);
    /// False if the engine cannot be used here.
    bool chooseEngine(const QString& id);

private:
    void listModels();
    void listEngines();
    void browseForModel();

    ModelList& m_modelList;
    EngineList& m_engineList;
    QSettings& m_settings;
    QComboBox* m_models;
    QComboBox* m_engines;
    LookChooser* m_look;
    QString m_model;
    QString m_engine;
};

} // namespace weedscope::ui
