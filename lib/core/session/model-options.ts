import type { ModelOption } from '../../protocol/providers.ts';
import { listModels } from '../providers/models.ts';
import type { Session } from './session.ts';

/** Profiles, then the models that the endpoint reports, then the current one if neither had it. */
export async function modelOptions(session: Session): Promise<ModelOption[]> {
  const endpoint = session.endpoint();
  const { models, agents } = session.settings();
  const profiles = Object.entries(models.profiles).map(([ref, { provider, model }]) => {
    const users = Object.keys(agents.models).filter((agent) => agents.models[agent] === ref);
    const marks = [models.default === ref && 'default', users.length > 0 && `used by ${users.join(', ')}`];
    const detail = [model ? `${provider}/${model}` : provider, ...marks].filter(Boolean).join(' · ');
    return { ref, detail, current: provider === endpoint.provider && model === endpoint.model };
  });
  const reported = await listModels(endpoint).catch((): string[] => []);
  const currentIsListed = reported.includes(endpoint.model) || profiles.some(({ current }) => current);
  const ids = currentIsListed ? reported : [...reported, endpoint.model];
  return [...profiles, ...ids.map((ref) => ({ ref, detail: endpoint.provider, current: ref === endpoint.model }))];
}
