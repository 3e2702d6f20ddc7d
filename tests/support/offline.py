from vision_ref.match.offline import VideoMatch


def rule_video(config, observations, table, on_fault=None):
    ruled = VideoMatch(config, on_fault)
    for observation in observations:
        ruled.observe(observation, table)
    return ruled.rulings()
