USES.langford += stealrun
